name: adult
family: adult
description: Whether a person in the 1994 US census earns over $50,000 a year
credit: 'UCI 2; Becker and Kohavi, 1996. Licence: CC BY 4.0.'
target: income
positive: '>50K'
classes:
  <=50K:
  - <=50K.
  '>50K':
  - '>50K.'
header: 0
sources:
- file: adult/adult.data
  sha256: 5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/adult/adult.data
  - url: https://raw.githubusercontent.com/slundberg/shap/997fb0dd9381b47662b2b2283ed600ef7bd04aa6/data/adult.data
- file: adult/adult.test
  sha256: a2a9044bc167a35b2361efbabec64e89d69ce82d9790d2980119aac5fd7e9c05
  test: true
  skip: 1
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/adult/adult.test
  - url: https://raw.githubusercontent.com/Ethan4thewin/UCI-Adult/164ac56cacb74c8e80690d9c30ffd3a2a0b21161/adult.test
columns:
  age: number
  workclass: category
  fnlwgt: number
  education: category
  education-num: number
  marital-status: category
  occupation: category
  relationship: category
  race: category
  sex: category
  capital-gain: number
  capital-loss: number
  hours-per-week: number
  native-country: category
  income: label
