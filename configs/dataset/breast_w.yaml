name: breast_w
family: wisconsin
description: Malignant (4) against benign (2) breast tumours, from cytology
credit: 'UCI 15; Wolberg, 1990. Licence: CC BY 4.0.'
target: class
positive: '4'
header: 0
sources:
- file: breast_w/breast-cancer-wisconsin.data
  sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/breast-cancer-wisconsin.data
  - url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/breast-cancer-wisconsin.data
columns:
  id: identifier
  clump_thickness: number
  cell_size_uniformity: number
  cell_shape_uniformity: number
  marginal_adhesion: number
  epithelial_cell_size: number
  bare_nuclei: number
  bland_chromatin: number
  normal_nucleoli: number
  mitoses: number
  class: label
