_target_: skewlab.resamplers.CostSensitiveSMOTE
search:
  k_neighbors: {low: 1, high: 10}
