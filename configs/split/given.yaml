_target_: skewlab.data.splits.Given
