name: pendigits
family: pendigits
description: Ten digits, from eight points of the pen
credit: 'UCI 81; Alpaydin and Alimoglu, 1996. Licence: CC BY 4.0.'
target: digit
positive: null
header: 0
sources:
- file: pendigits/pendigits.tra
  sha256: e2b9eb9f0d0467e2b64a4816a3420edf2b8043447576f4b84337aba44a9f97d3
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/pendigits/pendigits.tra
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/PenBased%20Recognition%20of%20Handwritten%20Digits/pendigits.tra
- file: pendigits/pendigits.tes
  sha256: 8bd03229c5c5291fefe43e45465dd948d2645bf23328b9d993e0b777666b2015
  test: true
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/pendigits/pendigits.tes
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/PenBased%20Recognition%20of%20Handwritten%20Digits/pendigits.tes
columns:
  x1: number
  y1: number
  x2: number
  y2: number
  x3: number
  y3: number
  x4: number
  y4: number
  x5: number
  y5: number
  x6: number
  y6: number
  x7: number
  y7: number
  x8: number
  y8: number
  digit: label
