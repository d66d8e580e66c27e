description: What Tao et al. leave open, one choice at a time, on the small sets with twice the splits
metric: f1
thresholds: false
page: false
common: split=holdout split.test_size=0.3 executor.threads=1 model=knn,tree resampler=ogpg resampler.keep_spread=false
data:
  - dataset=abalone3vs11,ecoli3,glass0,haberman,new_thyroid1,pima,vehicle0,wisconsin split.repeats=10
sweep:
  - label=paper
  - label=no_guard resampler.max_noise=1
  - label=no_smote resampler.smote_share=0
  - label=mild resampler.penalty=1
  - label=slow resampler.learning_rate=0.0002
  - label=paper resampler=smote,adasyn,borderline_smote,cbso
