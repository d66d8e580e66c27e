_target_: skewlab.resamplers.UWS
search:
  mean_weight: {low: 0.5, high: 16.0, log: true}
