_target_: skewlab.resamplers.KMeansSMOTE
