name: letter
family: letter
description: The 26 capital letters, from statistics of their pixels
credit: 'UCI 59; Slate, 1991. Licence: CC BY 4.0.'
target: letter
positive: null
header: 0
sources:
- file: letter/letter-recognition.data
  sha256: 2b89f3602cf768d3c8355267d2f13f2417809e101fc2b5ceee10db19a60de6e2
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/letter-recognition/letter-recognition.data
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/Letter%20Recognition/letter-recognition.data
columns:
  letter: label
  x-box: number
  y-box: number
  width: number
  high: number
  onpix: number
  x-bar: number
  y-bar: number
  x2bar: number
  y2bar: number
  xybar: number
  x2ybr: number
  xy2br: number
  x-ege: number
  xegvy: number
  y-ege: number
  yegvx: number
