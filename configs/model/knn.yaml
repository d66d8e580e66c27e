_target_: skewlab.models.KNN
search:
  n_neighbors: {low: 1, high: 50, log: true}
  weights: [uniform, distance]
