name: segment0
family: segment
description: One kind of image segment against the rest
credit: KEEL; Alcalá-Fdez et al., 2011 (derived from UCI data). KEEL asks for a citation.
target: Class
positive: positive
sources:
- file: keel/segment0.dat
  sha256: 687eba2ccc7abb653b902b2885a8c6761fcf30d86d6f978270828ab1c77678df
  rows_sha256: 4a8dd314ea00d411f459e756ac9b10f8e57556754faa913d5863a254823d1a57
  urls:
  - url: http://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/segment0.zip
    member: segment0.dat
  - url: https://raw.githubusercontent.com/rajdeep-cse17/Class_Imbalance/5ef9e2bc47419dd7b20d0a9f6bb1c665dfebd3a4/segment0.zip
    member: segment0.dat
columns:
  Region-centroid-col: number
  Region-centroid-row: number
  Region-pixel-count: number
  Short-line-density-5: number
  Short-line-density-2: number
  Vedge-mean: number
  Vegde-sd: number
  Hedge-mean: number
  Hedge-sd: number
  Intensity-mean: number
  Rawred-mean: number
  Rawblue-mean: number
  Rawgreen-mean: number
  Exred-mean: number
  Exblue-mean: number
  Exgreen-mean: number
  Value-mean: number
  Saturatoin-mean: number
  Hue-mean: number
  Class: label
