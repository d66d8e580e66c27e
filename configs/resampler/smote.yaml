_target_: skewlab.resamplers.SMOTE
search:
  k_neighbors: {low: 1, high: 10}
