_target_: skewlab.resamplers.CBSO
