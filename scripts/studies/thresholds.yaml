description: What the tuned thresholds gain, with and without resampling
page: false
common: split.repeats=5 dataset=abalone3vs11,abalone19,car_good,ecoli3,glass0,haberman,new_thyroid1,page_blocks0,pima,segment0,vehicle0,winequality_red4,wisconsin,yeast3,yeast5,diabetes
sweep:
  - model=xgboost resampler=none,smote,random_under
