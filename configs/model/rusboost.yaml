# AdaBoost that undersamples at random before each tree.
_target_: imblearn.ensemble.RUSBoostClassifier
learning_rate: 0.1 # at 1, boosting often ends after a few trees
estimator:
  _target_: sklearn.tree.DecisionTreeClassifier
  max_depth: 3
