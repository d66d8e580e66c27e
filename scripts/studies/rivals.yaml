description: Four oversamplers and SMOTE against a moved threshold, on the KEEL sets of under 2,000 rows
page: false
common: model=knn,logistic,xgboost dataset=abalone3vs11,car_good,ecoli3,glass0,haberman,new_thyroid1,pima,vehicle0,winequality_red4,wisconsin,yeast3,yeast5
sweep:
  - resampler=none
  - resampler=smote,prowsyn,polynom_fit,smote_ipf,mwmote thresholds=false
