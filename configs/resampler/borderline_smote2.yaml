_target_: skewlab.resamplers.BorderlineSMOTE2
