name: heart
family: heart
description: Heart disease against none, in the Cleveland clinic
credit: 'UCI 45; Janosi, Steinbrunn, Pfisterer and Detrano, 1989. Licence: CC BY 4.0.'
target: num
positive: disease
classes:
  healthy:
  - '0'
  disease:
  - '1'
  - '2'
  - '3'
  - '4'
header: 0
sources:
- file: heart/processed.cleveland.data
  sha256: a74b7efa387bc9d108d7d0115d831fe9b414b29ae7124f331b622b4efa0427c8
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease/processed.cleveland.data
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/Heart%20Disease/processed.cleveland.data
columns:
  age: number
  sex: number
  cp: category
  trestbps: number
  chol: number
  fbs: number
  restecg: category
  thalach: number
  exang: number
  oldpeak: number
  slope: category
  ca: number
  thal: category
  num: label
