# @package _global_
defaults:
  - override /resampler: spectral

model:
  _target_: skewlab.models.Autoencoder
  search:
    learning_rate: {low: 0.001, high: 0.03, log: true}
    weight_decay: {low: 0.001, high: 1.0, log: true}
