# Bagged trees, each on a bootstrap sample that is undersampled at random.
_target_: imblearn.ensemble.BalancedBaggingClassifier
n_estimators: 50
