_target_: skewlab.models.Logistic
search:
  C: {low: 0.001, high: 100.0, log: true}
