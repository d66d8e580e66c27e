name: page_blocks
family: page_blocks
description: Five kinds of block on a scanned page
credit: 'UCI 78; Malerba, 1994. Licence: CC BY 4.0.'
target: class
positive: null
header: 0
sources:
- file: page_blocks/page-blocks.data
  sha256: 52058b6e19ba797b5e80ae6454ebb3b7a25016787e668dd3203393c236d22c78
  urls:
  - url: https://raw.githubusercontent.com/RONDEL-Ewen/Page-Blocks-Classification/319fbbcc2cd125201d7c47de9c7ec936a70ba552/page-blocks.data
columns:
  height: number
  length: number
  area: number
  eccen: number
  p_black: number
  p_and: number
  mean_tr: number
  blackpix: number
  blackand: number
  wb_trans: number
  class: label
