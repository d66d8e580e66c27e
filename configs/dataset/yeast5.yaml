name: yeast5
family: yeast
description: One site of yeast proteins (44 rows) against the rest
credit: KEEL; Alcalá-Fdez et al., 2011 (derived from UCI data). KEEL asks for a citation.
target: Class
positive: positive
sources:
- file: keel/yeast5.dat
  sha256: 6c130fd581a617e8600712f633641cd2107a1f5f7f2132c43dea89f2868072a7
  urls:
  - url: http://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast5.zip
    member: yeast5.dat
  - url: https://raw.githubusercontent.com/rajdeep-cse17/Class_Imbalance/5ef9e2bc47419dd7b20d0a9f6bb1c665dfebd3a4/yeast5.zip
    member: yeast5.dat
columns:
  Mcg: number
  Gvh: number
  Alm: number
  Mit: number
  Erl: number
  Pox: number
  Vac: number
  Nuc: number
  Class: label
