_target_: skewlab.models.CNN1D
search:
  learning_rate: {low: 0.001, high: 0.03, log: true}
  weight_decay: {low: 0.001, high: 1.0, log: true}
  dropout: {low: 0.0, high: 0.5}
