defaults:
  - _self_
  - dataset: wdbc
  - representation: raw
  - resampler: none
  - model: struct_class_net # after the two groups above, so that a model can name its own
  - split: cv # for a table of your own it is auto
  - executor: local

seed: 0
device: auto # auto, cpu, cuda, cuda:1 or mps
out: null # null is a new folder under outputs/
save: false # also fit on all rows, and store the model
metric: pr_auc # the score that picks a winner
scores: [] # functions of your own, such as my_file.f2; metric may name one too
names: {} # what the tables call a method or data set, as in names.knn=k-NN
reference: null # the resampler or model that the tests set against each rival
label: null # a word that stands for this run's settings in the tables
thresholds: true # false skips calibration, tuned thresholds and their extra fits
page: true # false skips report.html, the figures and the column importances
fresh: false # true refits the folds that are already stored
by: [] # columns whose groups get scores of their own
decision:
  rule: f1 # f1, gmean, recall, precision, cost or top
  at_least: null # for recall and precision
  share: null # for top
  miss_cost: null # a number, or a column
  false_alarm_cost: null
tune:
  trials: 0
