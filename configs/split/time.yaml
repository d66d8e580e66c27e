_target_: skewlab.data.splits.ByTime
