# Edited nearest neighbours, repeated until no row is dropped.
_target_: imblearn.under_sampling.RepeatedEditedNearestNeighbours
