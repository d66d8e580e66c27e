_target_: skewlab.models.AdaBoost
