description: Wang et al., 2021. Spectral undersampling with an autoencoder against clustered SMOTE with trees
metric: f1
reference: autoencoder
thresholds: false
common: split=cv seed=0,1,2 executor.threads=1
data: # the paper leaves open which class stands against the rest; we take the rarest
  - dataset=sonar,breast_w,seg1,yeast5
  - dataset=vehicle dataset.positive=van
  - dataset=artificial dataset.positive=10
  - dataset=pendigits dataset.positive=3
  - dataset=letter dataset.positive=H
  - dataset=page_blocks dataset.positive=3
  - dataset=car dataset.positive=vgood
sweep:
  - model=autoencoder resampler=spectral resampler.keep=nearest resampler.n_clusters=100 label=paper
  - model=cascade resampler=cluster_smote
  - model=xgboost thresholds=true # with its threshold moved, a row that the paper lacks
  - model=autoencoder resampler=spectral # skewlab's default form
