description: The blend against the usual peers on the whole catalogue
reference: blend
page: false
sweep:
  - dataset=glob(*) model=blend,catboost,xgboost,balanced_forest
  - dataset=glob(*) model=xgboost resampler=smote
