_target_: skewlab.resamplers.UWS
