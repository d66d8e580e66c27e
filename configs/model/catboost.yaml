_target_: skewlab.models.CatBoost
search:
  learning_rate: {low: 0.02, high: 0.2, log: true}
  depth: {low: 3, high: 8}
  l2_leaf_reg: {low: 0.5, high: 30.0, log: true}
