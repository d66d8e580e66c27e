_target_: skewlab.resamplers.RandomUnderSampler
