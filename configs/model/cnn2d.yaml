# @package _global_
defaults:
  - override /representation: tsne_image

model:
  _target_: skewlab.models.CNN2D
