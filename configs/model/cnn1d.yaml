_target_: skewlab.models.CNN1D
