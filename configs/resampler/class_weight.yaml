_target_: skewlab.resamplers.ClassWeight
