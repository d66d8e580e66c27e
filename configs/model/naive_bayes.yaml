_target_: skewlab.models.NaiveBayes
search:
  var_smoothing: {low: 1.0e-9, high: 1.0, log: true}
