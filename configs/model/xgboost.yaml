_target_: skewlab.models.XGBoost
