_target_: skewlab.models.EasyEnsemble
search:
  learning_rate: {low: 0.05, high: 1.5, log: true}
  max_depth: {low: 1, high: 6}
