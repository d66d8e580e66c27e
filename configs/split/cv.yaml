_target_: skewlab.data.splits.CrossValidation
