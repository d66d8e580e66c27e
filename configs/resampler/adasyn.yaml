_target_: skewlab.resamplers.ADASYN
