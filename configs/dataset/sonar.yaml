name: sonar
family: sonar
description: Rocks against mines, from sonar echoes
credit: 'UCI 151; Sejnowski and Gorman, 1988. Licence: CC BY 4.0.'
target: class
positive: R
header: 0
sources:
- file: sonar/sonar.all-data
  sha256: e90434cdbf00fcf93ffa911fe447ae25606979658e60f1d32e155c3b5240234d
  rows_sha256: b0bae503bdafc1d14d5d84f7041328762529db7a948fc0faaec9e9af6d457a0c
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/undocumented/connectionist-bench/sonar/sonar.all-data
  - url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/sonar.csv
columns:
  band_1: number
  band_2: number
  band_3: number
  band_4: number
  band_5: number
  band_6: number
  band_7: number
  band_8: number
  band_9: number
  band_10: number
  band_11: number
  band_12: number
  band_13: number
  band_14: number
  band_15: number
  band_16: number
  band_17: number
  band_18: number
  band_19: number
  band_20: number
  band_21: number
  band_22: number
  band_23: number
  band_24: number
  band_25: number
  band_26: number
  band_27: number
  band_28: number
  band_29: number
  band_30: number
  band_31: number
  band_32: number
  band_33: number
  band_34: number
  band_35: number
  band_36: number
  band_37: number
  band_38: number
  band_39: number
  band_40: number
  band_41: number
  band_42: number
  band_43: number
  band_44: number
  band_45: number
  band_46: number
  band_47: number
  band_48: number
  band_49: number
  band_50: number
  band_51: number
  band_52: number
  band_53: number
  band_54: number
  band_55: number
  band_56: number
  band_57: number
  band_58: number
  band_59: number
  band_60: number
  class: label
