_target_: skewlab.runs.local.Local
