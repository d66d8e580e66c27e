_target_: skewlab.resamplers.ClusterSMOTE
