_target_: skewlab.runs.slurm.Slurm
