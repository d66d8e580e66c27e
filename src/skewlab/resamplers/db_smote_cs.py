"""DB-SMOTE with a cost-sensitive loss."""

from skewlab.resamplers.class_weight import ClassWeight
from skewlab.resamplers.db_smote import DBSMOTE


class CostSensitiveDBSMOTE(DBSMOTE, ClassWeight):
    """DB-SMOTE, with costs inverse to the class counts before it.

    Its parameters are those of `DBSMOTE`. `fit_resample` gives the rows, and `SkewClassifier` applies the costs too.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(CostSensitiveDBSMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """
