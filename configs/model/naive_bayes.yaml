_target_: skewlab.models.NaiveBayes
