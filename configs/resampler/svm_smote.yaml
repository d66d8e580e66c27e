_target_: skewlab.resamplers.SVMSMOTE
