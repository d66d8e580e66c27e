name: artificial
family: artificial
description: Ten artificial capital letters, from their line segments
credit: 'OpenML 1459, from UCI 6; Botta, 1992. Licence: CC BY 4.0 (the UCI original).'
target: Class
positive: null
sources:
- file: artificial/phpPQrHPH.arff
  sha256: fb92a37547581d7a137f1492308dad7bdd745e603e67efcab55c189accdf9e55
  rows_sha256: 06375986aceb6798dba822eb3d2801bc7745b09d8d05bed93aecc6658166fb4c
  urls:
  - url: https://raw.githubusercontent.com/tomomotofactory/cdataset/f65f771ee4bdd88faaa0fac1869e84ccc87bf477/input/artificial_characters/phpPQrHPH.arff
columns:
  V1: number
  V2: number
  V3: number
  V4: number
  V5: number
  V6: number
  V7: number
  Class: label
