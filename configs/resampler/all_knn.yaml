# Edited nearest neighbours with one neighbour, then two, then three.
_target_: imblearn.under_sampling.AllKNN
