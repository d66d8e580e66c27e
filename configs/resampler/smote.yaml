_target_: skewlab.resamplers.SMOTE
