name: wine_quality
family: wine_quality
description: Six grades of red wine, from its chemistry
credit: 'UCI 186; Cortez, Cerdeira, Almeida, Matos and Reis, 2009. Licence: CC BY 4.0.'
target: quality
positive: null
sources:
- file: wine_quality/winequality-red.csv
  sha256: 4a402cf041b025d4566d954c3b9ba8635a3a8a01e039005d97d6a710278cf05e
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/wine-quality/winequality-red.csv
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/Wine%20Quality/winequality-red.csv
columns:
  fixed acidity: number
  volatile acidity: number
  citric acid: number
  residual sugar: number
  chlorides: number
  free sulfur dioxide: number
  total sulfur dioxide: number
  density: number
  pH: number
  sulphates: number
  alcohol: number
  quality: label
