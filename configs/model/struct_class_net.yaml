# @package _global_
defaults:
  - override /representation: data_shuffle
  - override /resampler: uws

model:
  _target_: skewlab.models.StructClassNet
