_target_: skewlab.resamplers.ADASYN
search:
  k_neighbors: {low: 1, high: 10}
