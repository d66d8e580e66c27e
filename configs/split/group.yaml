_target_: skewlab.data.splits.ByGroup
