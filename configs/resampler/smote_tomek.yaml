_target_: skewlab.resamplers.SMOTETomek
