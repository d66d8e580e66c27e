_target_: skewlab.models.LightGBM
search:
  learning_rate: {low: 0.02, high: 0.2, log: true}
  num_leaves: {low: 4, high: 128, log: true}
  min_child_samples: {low: 2, high: 100, log: true}
  colsample_bynode: {low: 0.2, high: 1.0}
  reg_lambda: {low: 0.1, high: 30.0, log: true}
