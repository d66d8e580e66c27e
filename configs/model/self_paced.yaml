_target_: skewlab.models.SelfPaced
search:
  max_depth: {low: 2, high: 20}
  min_samples_leaf: {low: 1, high: 20, log: true}
