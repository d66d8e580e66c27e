# Drop each majority row that has another class among its nearest neighbours.
_target_: imblearn.under_sampling.EditedNearestNeighbours
