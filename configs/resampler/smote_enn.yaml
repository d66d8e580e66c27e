_target_: skewlab.resamplers.SMOTEENN
