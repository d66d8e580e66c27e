_target_: skewlab.models.XGBoost
search:
  learning_rate: {low: 0.02, high: 0.2, log: true}
  max_depth: {low: 2, high: 9}
  min_child_weight: {low: 0.1, high: 10.0, log: true}
  subsample: {low: 0.5, high: 1.0}
  colsample_bylevel: {low: 0.3, high: 1.0}
  reg_lambda: {low: 0.1, high: 10.0, log: true}
