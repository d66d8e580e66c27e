_target_: skewlab.resamplers.SMOTEIPF
search:
  k_neighbors: {low: 1, high: 10}
  voting: [majority, consensus]
