_target_: skewlab.models.SelfPaced
