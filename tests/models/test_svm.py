import numpy as np
import pytest
from scipy.special import logit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from tables import blobs

from skewlab.models import SVM


@pytest.mark.parametrize("settings", [{}, {"C": 30.0, "gamma": 0.7}, {"kernel": "poly"}])
def test_its_scores_are_the_logistic_function_of_libsvms_margins(settings):
    X, y = blobs((200, 50), gap=1)
    scale, new = StandardScaler().fit(X).transform, X[::3] + 0.2
    expected = SVC(**settings).fit(scale(X), y).decision_function(scale(new))
    np.testing.assert_allclose(logit(SVM(**settings).fit(X, y).predict_proba(new)[:, 1]), expected, atol=1e-8)
