_target_: skewlab.models.RandomForest
