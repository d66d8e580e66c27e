description: What Wang et al. leave open, one choice at a time, on their sets with a rare class
metric: f1
thresholds: false
page: false
common: split=cv executor.threads=1 model=autoencoder
data:
  - dataset=seg1,yeast5
  - dataset=artificial dataset.positive=10
  - dataset=pendigits dataset.positive=3
  - dataset=letter dataset.positive=H
  - dataset=page_blocks dataset.positive=3
  - dataset=car dataset.positive=vgood
sweep:
  - label=paper resampler.keep=nearest resampler.n_clusters=100
  - label=twenty resampler.keep=nearest resampler.n_clusters=20
  - label=five resampler.keep=nearest resampler.n_clusters=5
  - label=kernel resampler.keep=nearest resampler.n_clusters=100 resampler.kernel_width=1.0
  - label=twice resampler.keep=nearest resampler.n_clusters=100 resampler.sampling_strategy=0.5
  - label=five_times resampler.keep=nearest resampler.n_clusters=100 resampler.sampling_strategy=0.2
  - resampler=spectral,random_under,none
  - model=cascade resampler=cluster_smote
  - model=cascade resampler=cluster_smote label=few resampler.meet=0
