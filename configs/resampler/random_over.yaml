_target_: skewlab.resamplers.RandomOverSampler
