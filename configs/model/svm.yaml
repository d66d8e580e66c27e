_target_: skewlab.models.SVM
