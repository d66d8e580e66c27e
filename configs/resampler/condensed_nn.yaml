# Keep only the majority rows that a nearest-neighbour rule needs.
_target_: imblearn.under_sampling.CondensedNearestNeighbour
