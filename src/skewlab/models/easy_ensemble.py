"""EasyEnsemble."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from skewlab.data.parameters import Count, parameters
from skewlab.models.adaboost import AdaBoost
from skewlab.models.balanced_ensemble import BalancedEnsemble


@parameters
class EasyEnsemble(BalancedEnsemble, AdaBoost):
    """An average of AdaBoost models, each fitted on the minority and as many majority rows drawn at random.

    Parameters
    ----------
    members : int
        How many AdaBoost models (the paper's T).
    n_estimators : int
        How many trees each has.

    The other parameters are those of `AdaBoost`.

    References
    ----------
    Liu, Wu and Zhou, IEEE Transactions on Systems, Man, and Cybernetics B 39(2), 2009.

    Examples
    --------
    >>> EasyEnsemble(random_state=0).fit([[0], [1], [2], [3], [8], [9]], list("aaaabb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    members: Count = 10
    n_estimators: Count = 30

    def _size(self) -> int:
        return self.members

    def _member(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, seed: int) -> Any:
        try:
            return self._estimator(len(labels)).set_params(random_state=seed).fit(inputs, labels, weights)
        except ValueError as error:
            if "worse than random" not in str(error):
                raise
        note = "No tree could tell some member's rows apart, so it gives the class shares."
        if note not in self.notes_:
            self.notes_.append(note)
        return DummyClassifier().fit(inputs, labels, weights)
