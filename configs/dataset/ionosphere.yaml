name: ionosphere
family: ionosphere
description: Bad (b) against good (g) radar returns
credit: 'UCI 52; Sigillito, Wing, Hutton and Baker, 1989. Licence: CC BY 4.0.'
target: class
positive: b
header: 0
sources:
- file: ionosphere/ionosphere.data
  sha256: 46d52186b84e20be52918adb93e8fb9926b34795ff7504c24350ae0616a04bbd
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/ionosphere/ionosphere.data
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/Ionosphere/ionosphere.data
columns:
  pulse_1_real: number
  pulse_1_imaginary: number
  pulse_2_real: number
  pulse_2_imaginary: number
  pulse_3_real: number
  pulse_3_imaginary: number
  pulse_4_real: number
  pulse_4_imaginary: number
  pulse_5_real: number
  pulse_5_imaginary: number
  pulse_6_real: number
  pulse_6_imaginary: number
  pulse_7_real: number
  pulse_7_imaginary: number
  pulse_8_real: number
  pulse_8_imaginary: number
  pulse_9_real: number
  pulse_9_imaginary: number
  pulse_10_real: number
  pulse_10_imaginary: number
  pulse_11_real: number
  pulse_11_imaginary: number
  pulse_12_real: number
  pulse_12_imaginary: number
  pulse_13_real: number
  pulse_13_imaginary: number
  pulse_14_real: number
  pulse_14_imaginary: number
  pulse_15_real: number
  pulse_15_imaginary: number
  pulse_16_real: number
  pulse_16_imaginary: number
  pulse_17_real: number
  pulse_17_imaginary: number
  class: label
