name: car
family: car
description: Four ratings of a car, from six categories
credit: 'UCI 19; Bohanec, 1988. Licence: CC BY 4.0.'
target: class
positive: null
header: 0
sources:
- file: car/car.data
  sha256: b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/car/car.data
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/Car%20Evaluation/car.data
columns:
  buying: category
  maint: category
  doors: category
  persons: category
  lug_boot: category
  safety: category
  class: label
