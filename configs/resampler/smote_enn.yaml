_target_: skewlab.resamplers.SMOTEENN
search:
  k_neighbors: {low: 1, high: 10}
