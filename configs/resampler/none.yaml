_target_: skewlab.resamplers.NoResampling
