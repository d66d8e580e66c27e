_target_: skewlab.models.Logistic
