_target_: skewlab.models.EasyEnsemble
