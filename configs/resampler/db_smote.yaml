_target_: skewlab.resamplers.DBSMOTE
