_target_: skewlab.resamplers.ProWSyn
search:
  k_neighbors: {low: 1, high: 10}
  decay: {low: 0.1, high: 2.0}
