_target_: skewlab.data.splits.Auto
