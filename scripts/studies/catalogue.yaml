description: The blend against the usual peers on the whole catalogue; one holdout for the four largest many-class sets
reference: blend
page: false
sweep:
  - dataset=abalone19,abalone3vs11,adult,breast_w,car,car_good,cargo2000,diabetes,ecoli3,glass0,haberman,heart,ionosphere,new_thyroid1,page_blocks,page_blocks0,pima,seg1,segment0,shoppers,sonar,spambase,vehicle,vehicle0,wdbc,wine_quality,winequality_red4,wisconsin,yeast3,yeast5 model=blend,catboost,xgboost,balanced_forest
  - dataset=abalone19,abalone3vs11,adult,breast_w,car,car_good,cargo2000,diabetes,ecoli3,glass0,haberman,heart,ionosphere,new_thyroid1,page_blocks,page_blocks0,pima,seg1,segment0,shoppers,sonar,spambase,vehicle,vehicle0,wdbc,wine_quality,winequality_red4,wisconsin,yeast3,yeast5 model=xgboost resampler=smote
  - dataset=artificial,dry_bean,letter,pendigits split=holdout model=blend,catboost,xgboost,balanced_forest
  - dataset=artificial,dry_bean,letter,pendigits split=holdout model=xgboost resampler=smote
