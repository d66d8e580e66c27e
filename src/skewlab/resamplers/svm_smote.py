"""SVM-SMOTE."""

from typing import Any

import numpy as np
from imblearn import over_sampling

from skewlab.data.errors import Refusal
from skewlab.resamplers.borderline_smote import BorderlineSMOTE

MOST_ROWS = 100_000


class SVMSMOTE(BorderlineSMOTE):
    """Borderline-SMOTE that takes the border from an SVM's support vectors, and steps outwards where that is safe.

    Its parameters are those of `BorderlineSMOTE`.

    References
    ----------
    Nguyen, Cooper and Kamei, International Journal of Knowledge Engineering and Soft Data Paradigms 3(1), 2011.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(SVMSMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    def check_size(self, counts: np.ndarray, features: int) -> None:
        if counts.sum() > MOST_ROWS:
            raise Refusal(
                f"svm_smote fits an exact SVM, so it takes at most {MOST_ROWS:,} training rows, not {counts.sum():,}. "
                "Use resampler=smote."
            )

    def _sampler(self) -> Any:
        return over_sampling.SVMSMOTE()
