_target_: skewlab.models.Tree
search:
  max_depth: {low: 2, high: 20}
  min_samples_leaf: {low: 1, high: 50, log: true}
  criterion: [gini, entropy]
