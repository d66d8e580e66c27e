_target_: skewlab.models.MLP
