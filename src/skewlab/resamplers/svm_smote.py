"""SVM-SMOTE."""

from typing import Any, ClassVar

from imblearn import over_sampling

from skewlab.resamplers.borderline_smote import BorderlineSMOTE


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

    most_rows: ClassVar[int] = 100_000

    def _sampler(self) -> Any:
        return over_sampling.SVMSMOTE()
