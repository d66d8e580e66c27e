_target_: skewlab.representations.TSNEImage
