# Keep the majority rows that a cross-validated forest is surest of.
_target_: imblearn.under_sampling.InstanceHardnessThreshold
