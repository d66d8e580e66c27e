_target_: skewlab.pipeline.Blend
search:
  trust: [0.0, 0.1, 0.25, 1.0]
