_target_: skewlab.representations.DataShuffle
