name: page_blocks0
family: page_blocks
description: Other blocks of a scanned page against text
credit: KEEL; Alcalá-Fdez et al., 2011 (derived from UCI data). KEEL asks for a citation.
target: Class
positive: positive
sources:
- file: keel/page-blocks0.dat
  sha256: c46bf830740d44bf8d4042b1679424857bcfd770568d2c250f92a91a12d425b2
  rows_sha256: 5fe56432d7e62325c647823a2a676bb18e8e958f01ea20fb0a6e88599c6b4a26
  urls:
  - url: http://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/page-blocks0.zip
    member: page-blocks0.dat
  - url: https://raw.githubusercontent.com/rajdeep-cse17/Class_Imbalance/5ef9e2bc47419dd7b20d0a9f6bb1c665dfebd3a4/page-blocks0.zip
    member: page-blocks0.dat
columns:
  Height: number
  Lenght: number
  Area: number
  Eccen: number
  P_black: number
  P_and: number
  Mean_tr: number
  Blackpix: number
  Blackand: number
  Wb_trans: number
  Class: label
