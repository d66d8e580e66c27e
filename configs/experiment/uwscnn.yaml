description: Xu et al., 2023. Struct_Class_Net against five models, and UWS against six samplers
metric: f1
reference: uws
thresholds: false
common: split=holdout split.test_size=0.1 seed=0,1,2 executor.threads=1
data:
  - dataset=adult,shoppers,diabetes
  - dataset=diabetes split.duplicates=ignore # the paper's split, which may test a row whose copy was trained on
sweep:
  - >-
    model=struct_class_net resampler=none,smote,borderline_smote,adasyn,smote_cs,db_smote_cs,weighted,uws label=paper
    representation.cells=zscore representation.tiles=2 model.cell_dropout=0 model.weight_decay=0
    model.schedule=constant model.learning_rate=0.001 model.batch_size=256 model.epochs=40 model.patience=5
  - model=logistic,random_forest,svm,adaboost
  - model=xgboost thresholds=true # a rival, and with its threshold moved a row that the paper lacks
  - model=struct_class_net # skewlab's default form
