description: What Huang et al. leave open of cnn1d, one choice at a time, on 30 splits of wdbc
metric: accuracy
thresholds: false
page: false
common: >-
  split=holdout split.test_size=0.2 executor.threads=1 model=cnn1d model.widths=[16,8] model.weight_decay=0
  model.schedule=constant model.learning_rate=0.001 model.batch_size=32 model.epochs=100 model.patience=20
data:
  - dataset=wdbc split.repeats=30
sweep:
  - label=paper
  - label=wide model.widths=[32,64]
  - label=patient model.patience=100
  - model=logistic
