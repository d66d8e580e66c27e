_target_: skewlab.models.Cascade
