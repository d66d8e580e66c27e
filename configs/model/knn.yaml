_target_: skewlab.models.KNN
