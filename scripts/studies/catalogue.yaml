description: The blend against XGBoost on the whole catalogue; one holdout for the ten largest sets
reference: blend
page: false
sweep:
  - dataset=abalone19,abalone3vs11,breast_w,car,car_good,cargo2000,diabetes,ecoli3,glass0,haberman,heart,ionosphere,new_thyroid1,pima,seg1,segment0,sonar,vehicle,vehicle0,wdbc,winequality_red4,wisconsin,yeast3,yeast5 split.folds=3 model=blend,xgboost
  - dataset=adult,artificial,dry_bean,letter,page_blocks,page_blocks0,pendigits,shoppers,spambase,wine_quality split=holdout model=blend,xgboost
