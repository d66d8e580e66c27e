_target_: skewlab.models.SVM
search:
  C: {low: 0.1, high: 100.0, log: true}
  gamma: {low: 0.001, high: 1.0, log: true}
