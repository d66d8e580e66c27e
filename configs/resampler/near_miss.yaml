# Keep the majority rows that are nearest to the minority.
_target_: imblearn.under_sampling.NearMiss
