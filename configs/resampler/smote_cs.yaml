_target_: skewlab.resamplers.CostSensitiveSMOTE
