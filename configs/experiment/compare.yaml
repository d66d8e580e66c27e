description: A short, strong list of methods on any data set
sweep:
  - model=logistic,random_forest,xgboost,balanced_forest,compact_net,blend
  - model=xgboost resampler=smote,class_weight
