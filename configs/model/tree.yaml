_target_: skewlab.models.Tree
