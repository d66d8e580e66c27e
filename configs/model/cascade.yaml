_target_: skewlab.models.Cascade
search:
  n_clusters: {low: 1, high: 8}
  min_samples_leaf: {low: 1, high: 20, log: true}
