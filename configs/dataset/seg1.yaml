name: seg1
family: segment
description: Class 1 (brick face) of seven image segments against the rest
credit: 'UCI 147; Vision Group, University of Massachusetts, 1990. Licence: CC BY 4.0.'
target: class
positive: '1'
header: 0
sources:
- file: segment/segment.dat
  sha256: d8985260e6e47056da89a4e4124c82ee88fd6072e0db139484c50ff4b390cd82
  rows_sha256: 6746490db9967931e668943d9c0d930b0f7b4dc8b82a75b6e5177657b797b8ac
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/segment/segment.dat
  - url: https://raw.githubusercontent.com/MusapYildiz/statlog-image-segmentation/312672a9badbf54864cf0454ebdd6f6c551e4853/segment.dat
columns:
  region-centroid-col: number
  region-centroid-row: number
  region-pixel-count: number
  short-line-density-5: number
  short-line-density-2: number
  vedge-mean: number
  vedge-sd: number
  hedge-mean: number
  hedge-sd: number
  intensity-mean: number
  rawred-mean: number
  rawblue-mean: number
  rawgreen-mean: number
  exred-mean: number
  exblue-mean: number
  exgreen-mean: number
  value-mean: number
  saturation-mean: number
  hue-mean: number
  class: label
