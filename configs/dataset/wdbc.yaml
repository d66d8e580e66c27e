name: wdbc
family: wdbc
description: Malignant against benign breast tumours; scikit-learn's copy, so nothing is downloaded
credit: 'UCI 17; Wolberg, Mangasarian, Street and Street, 1993. Licence: CC BY 4.0.'
target: target
positive: malignant
scikit_learn: breast_cancer
columns:
  mean radius: number
  mean texture: number
  mean perimeter: number
  mean area: number
  mean smoothness: number
  mean compactness: number
  mean concavity: number
  mean concave points: number
  mean symmetry: number
  mean fractal dimension: number
  radius error: number
  texture error: number
  perimeter error: number
  area error: number
  smoothness error: number
  compactness error: number
  concavity error: number
  concave points error: number
  symmetry error: number
  fractal dimension error: number
  worst radius: number
  worst texture: number
  worst perimeter: number
  worst area: number
  worst smoothness: number
  worst compactness: number
  worst concavity: number
  worst concave points: number
  worst symmetry: number
  worst fractal dimension: number
  target: label
