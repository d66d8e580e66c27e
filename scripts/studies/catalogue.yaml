description: The blend against the usual peers on the whole catalogue
reference: blend
page: false
common: dataset=glob(*)
sweep:
  - model=blend,catboost,xgboost,balanced_forest
  - model=xgboost resampler=smote
