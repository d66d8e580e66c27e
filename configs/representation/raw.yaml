_target_: skewlab.representations.Raw
