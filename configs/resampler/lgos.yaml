_target_: skewlab.resamplers.LGOS
