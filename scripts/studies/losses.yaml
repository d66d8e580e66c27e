description: The networks' losses against cross-entropy with a moved threshold, on the whole catalogue
page: false
common: executor.threads=1 dataset='glob(*)'
sweep:
  - model=mlp model.loss=cross_entropy,focal,ldam,logit_adjusted,class_balanced
