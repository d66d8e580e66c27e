# @package _global_
defaults:
  - override /representation: data_shuffle

model:
  _target_: embedded_mlp.EmbeddedMLP
