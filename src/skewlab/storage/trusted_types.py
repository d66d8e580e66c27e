"""The libraries' classes that a saved model may hold.

None of them opens a file or calls a method of the model's choice when it scores, except through the settings that
`library_estimators` refuses, and `tree_checks` covers those that hold indices. Read a class's source before adding it.
"""

# Estimators of scikit-learn and imbalanced-learn: classifiers, the steps of a pipeline, and what those are made of.
# Voting, stacking and searches are left out because they hold functions, or the names of methods to call.
_ESTIMATORS = """
    AdaBoostClassifier BaggingClassifier BernoulliNB CalibratedClassifierCV CategoricalNB ComplementNB
    DecisionTreeClassifier DummyClassifier ExtraTreeClassifier ExtraTreesClassifier FixedThresholdClassifier GaussianNB
    GaussianProcessClassifier GradientBoostingClassifier HistGradientBoostingClassifier KNeighborsClassifier
    LabelPropagation LabelSpreading LinearDiscriminantAnalysis LinearSVC LogisticRegression LogisticRegressionCV
    MLPClassifier MultinomialNB NearestCentroid NuSVC OneVsOneClassifier OneVsRestClassifier
    PassiveAggressiveClassifier Perceptron QuadraticDiscriminantAnalysis RadiusNeighborsClassifier
    RandomForestClassifier RidgeClassifier RidgeClassifierCV SGDClassifier SVC SelfTrainingClassifier
    BalancedBaggingClassifier BalancedRandomForestClassifier EasyEnsembleClassifier RUSBoostClassifier
    BayesianGaussianMixture EllipticEnvelope GaussianMixture IsolationForest LocalOutlierFactor OneClassSVM
    SGDOneClassSVM

    ColumnTransformer FeatureUnion FrozenEstimator Pipeline
    AdditiveChi2Sampler BernoulliRBM Binarizer DictionaryLearning FactorAnalysis FastICA FunctionTransformer
    GaussianRandomProjection IncrementalPCA Isomap KMeans KNNImputer KernelPCA LatentDirichletAllocation
    LocallyLinearEmbedding MaxAbsScaler MinMaxScaler MiniBatchDictionaryLearning MiniBatchKMeans MiniBatchNMF
    MiniBatchSparsePCA MissingIndicator NMF NeighborhoodComponentsAnalysis Normalizer Nystroem OneHotEncoder
    OrdinalEncoder PCA PolynomialCountSketch PolynomialFeatures PowerTransformer QuantileTransformer RBFSampler RFE
    RFECV RandomTreesEmbedding RobustScaler SelectFromModel SequentialFeatureSelector SkewedChi2Sampler SparsePCA
    StandardScaler TargetEncoder TfidfTransformer TruncatedSVD VarianceThreshold KNeighborsTransformer
    RadiusNeighborsTransformer PLSSVD
    ADASYN AllKNN BorderlineSMOTE ClusterCentroids CondensedNearestNeighbour EditedNearestNeighbours
    InstanceHardnessThreshold KMeansSMOTE NearMiss NeighbourhoodCleaningRule OneSidedSelection RandomOverSampler
    RandomUnderSampler RepeatedEditedNearestNeighbours SMOTE SMOTEENN SMOTEN SMOTENC SMOTETomek SVMSMOTE TomekLinks

    DecisionTreeRegressor ElasticNet ElasticNetCV EmpiricalCovariance ExtraTreeRegressor ExtraTreesRegressor
    IsotonicRegression KernelCenterer LabelBinarizer LabelEncoder Lasso LassoCV LedoitWolf LinearRegression MinCovDet
    NearestNeighbors OAS RandomForestRegressor Ridge RidgeCV ShrunkCovariance
    ExponentialLoss HalfBinomialLoss HalfLogitLink HalfMultinomialLoss Interval LogitLink MultinomialLogit _BinMapper
"""
ESTIMATORS = frozenset(_ESTIMATORS.split())

# What skops does not trust by itself.
OTHERS = [
    "collections.OrderedDict",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMClassifier",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.gaussian_process._gpc._BinaryGaussianProcessClassifierLaplace",
    *(f"sklearn.gaussian_process.kernels.{name}" for name in ("ConstantKernel", "Matern", "Product", "RBF", "Sum")),
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.metrics._dist_metrics.ManhattanDistance64",
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.tree._tree.Tree",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBClassifier",
    "xgboost.sklearn.XGBRFClassifier",
]
