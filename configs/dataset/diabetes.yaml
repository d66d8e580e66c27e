name: diabetes
family: diabetes
description: Early-stage diabetes from symptoms; most rows have a copy
credit: 'UCI 529; Islam, Ferdousi, Rahman and Bushra, 2020. Licence: CC BY 4.0.'
target: class
positive: Negative
sources:
- file: diabetes/diabetes_data_upload.csv
  sha256: 7889d9d0beb7dd1ccc58da99f72763f16afb259b5dbbaa086f8195366ff66137
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/00529/diabetes_data_upload.csv
  - url: https://archive.ics.uci.edu/static/public/529/early+stage+diabetes+risk+prediction+dataset.zip
    member: diabetes_data_upload.csv
  - url: https://raw.githubusercontent.com/ryzary/diabetes-risk/87b8515b7b8ff9ded911a6f5186c0279e9d2fcbe/diabetes_data_upload.csv
columns:
  Age: number
  Gender: category
  Polyuria: category
  Polydipsia: category
  sudden weight loss: category
  weakness: category
  Polyphagia: category
  Genital thrush: category
  visual blurring: category
  Itching: category
  Irritability: category
  delayed healing: category
  partial paresis: category
  muscle stiffness: category
  Alopecia: category
  Obesity: category
  class: label
