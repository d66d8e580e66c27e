_target_: skewlab.resamplers.SMOTETomek
search:
  k_neighbors: {low: 1, high: 10}
