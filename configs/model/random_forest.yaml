_target_: skewlab.models.RandomForest
search:
  min_samples_leaf: {low: 1, high: 20, log: true}
  max_features: {low: 0.1, high: 0.8}
