description: What Xu et al. leave open, one choice at a time, on shoppers
metric: auc
thresholds: false
page: false
common: >-
  split=holdout split.test_size=0.1 seed=0,1,2 executor.threads=1 model=struct_class_net label=paper
  representation.cells=zscore representation.tiles=2 model.cell_dropout=0 model.weight_decay=0
  model.schedule=constant model.learning_rate=0.001 model.batch_size=256 model.epochs=40 model.patience=5
data:
  - dataset=shoppers
sweep:
  - label=paper
  - label=one_tile representation.tiles=1
  - label=patient model.patience=15
  - label=slow model.learning_rate=0.0001
  - label=small_gains resampler.mean_weight=10
  - label=log representation.cells=log
  - label=embedded representation.cells=embedded
