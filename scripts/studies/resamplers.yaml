description: The papers' resamplers and the autoencoder against their rivals on the KEEL sets
page: false
thresholds: false
common: split.repeats=3 dataset=abalone3vs11,abalone19,car_good,ecoli3,glass0,haberman,new_thyroid1,page_blocks0,pima,segment0,vehicle0,winequality_red4,wisconsin,yeast3,yeast5
sweep:
  - model=knn,tree resampler=none,smote,ogpg,cbso,db_smote,random_under,spectral
  - model=knn,tree resampler=spectral resampler.keep=nearest
  - model=logistic,autoencoder resampler=spectral
