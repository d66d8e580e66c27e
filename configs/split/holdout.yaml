_target_: skewlab.data.splits.Holdout
