description: Huang et al., 2023. CNNs on rows and on t-SNE images against five models
metric: accuracy
reference: cnn1d
thresholds: false
common: split=holdout split.test_size=0.2 seed=0,1,2 executor.threads=1
data: # the paper names only the first two
  - dataset=wdbc,cargo2000,pima,heart,ionosphere,vehicle
sweep:
  - >-
    model=cnn1d label=paper model.widths=[16,8] model.weight_decay=0
    model.schedule=constant model.learning_rate=0.001 model.batch_size=32 model.epochs=100 model.patience=20
  - >- # the paper gives both scalings
    model=cnn2d resampler=random_over representation.cells=zscore,log label=paper representation.size=120
    model.widths=[8,16] model.pool=2 model.dropout=0 model.weight_decay=0 model.precision=float32
    model.schedule=constant model.learning_rate=0.0001 model.batch_size=32 model.epochs=20 model.patience=5
  - model=logistic,svm,tree,random_forest,naive_bayes
  - model=xgboost thresholds=true # with its threshold moved, a row that the paper lacks
  - model=cnn1d,cnn2d # skewlab's default forms
