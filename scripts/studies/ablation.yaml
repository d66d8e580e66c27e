description: Each step from the paper's network to compact_net
page: false
thresholds: false
common: dataset=shoppers,ionosphere,wisconsin,ecoli3
sweep:
  - >-
    model=struct_class_net representation.cells=zscore representation.tiles=2 model.schedule=constant model.epochs=100
    model.batch_size=256 model.learning_rate=0.001 model.weight_decay=0 model.cell_dropout=0
  - model=struct_class_net representation.cells=zscore model.cell_dropout=0
  - model=struct_class_net model.cell_dropout=0 model.jitter=0
  - model=struct_class_net
  - model=struct_class_net resampler=none
  - model=compact_net model.members=1 model.shortcut=false
  - model=compact_net model.members=1
  - model=compact_net
  - model=embedded_mlp
