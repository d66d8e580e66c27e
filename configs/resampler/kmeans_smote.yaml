_target_: skewlab.resamplers.KMeansSMOTE
search:
  n_clusters: {low: 2, high: 30}
