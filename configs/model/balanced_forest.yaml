_target_: skewlab.models.BalancedForest
