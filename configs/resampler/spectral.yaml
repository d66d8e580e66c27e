_target_: skewlab.resamplers.SpectralUnderSampler
search:
  n_clusters: {low: 2, high: 10}
