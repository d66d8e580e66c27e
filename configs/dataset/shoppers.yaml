name: shoppers
family: shoppers
description: Whether a visit to an online shop ends in a purchase
credit: 'UCI 468; Sakar and Kastro, 2018. Licence: CC BY 4.0.'
target: Revenue
positive: 'TRUE'
sources:
- file: shoppers/online_shoppers_intention.csv
  sha256: b3055ee355f59134d851d32641183cb4a8b45def7124d2f50442a042f358e0d9
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/00468/online_shoppers_intention.csv
  - url: https://archive.ics.uci.edu/static/public/468/online+shoppers+purchasing+intention+dataset.zip
    member: online_shoppers_intention.csv
  - url: https://raw.githubusercontent.com/sharmaroshan/Online-Shoppers-Purchasing-Intention/0931bd2eec33bdce081df574ae2f801110d2e1f4/online_shoppers_intention.csv
columns:
  Administrative: number
  Administrative_Duration: number
  Informational: number
  Informational_Duration: number
  ProductRelated: number
  ProductRelated_Duration: number
  BounceRates: number
  ExitRates: number
  PageValues: number
  SpecialDay: number
  Month: category
  OperatingSystems: category
  Browser: category
  Region: category
  TrafficType: category
  VisitorType: category
  Weekend: category
  Revenue: label
