description: The networks' losses against cross-entropy with a moved threshold, on the KEEL sets
page: false
common: split.repeats=2 executor.threads=1 dataset=abalone3vs11,abalone19,car_good,ecoli3,glass0,haberman,new_thyroid1,page_blocks0,pima,segment0,vehicle0,winequality_red4,wisconsin,yeast3,yeast5
sweep:
  - model=mlp model.loss=cross_entropy,focal,ldam,logit_adjusted,class_balanced
