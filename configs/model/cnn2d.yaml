# @package _global_
defaults:
  - override /representation: tsne_image

model:
  _target_: skewlab.models.CNN2D
  search:
    learning_rate: {low: 0.001, high: 0.03, log: true}
    weight_decay: {low: 0.001, high: 1.0, log: true}
    dropout: {low: 0.0, high: 0.5}
    cell_dropout: {low: 0.0, high: 0.3}
    jitter: {low: 0.0, high: 0.15}
