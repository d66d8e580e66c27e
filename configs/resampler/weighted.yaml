_target_: skewlab.resamplers.Weighted
