# @package _global_
defaults:
  - override /resampler: spectral

model:
  _target_: skewlab.models.Autoencoder
