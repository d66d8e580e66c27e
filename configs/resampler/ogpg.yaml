_target_: skewlab.resamplers.OGPG
