description: Tao et al., 2023. OGPG against four oversamplers on small sets, and against LGOS on larger ones
metric: f1
reference: ogpg
thresholds: false
common: split=holdout executor.threads=1
data: # the paper names only abalone3vs11; each group takes its sets from different families
  - >-
    dataset=abalone3vs11,ecoli3,glass0,haberman,new_thyroid1,pima,vehicle0,wisconsin
    split.test_size=0.3 split.repeats=5 model=knn,tree resampler=smote,adasyn,borderline_smote,cbso
  - >-
    dataset=abalone19,car_good,page_blocks0,segment0,winequality_red4,yeast3
    split.test_size=0.2 split.repeats=10 model=tree resampler=lgos
sweep:
  - resampler=ogpg resampler.keep_spread=false label=paper
  - resampler.keep_spread=false label=paper # the rivals of each line above; LGOS gets the same plain GAN
  - resampler=none model=xgboost thresholds=true # with its threshold moved, a row that the paper lacks
  - resampler=ogpg # skewlab's default form
