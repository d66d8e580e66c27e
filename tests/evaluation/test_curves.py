from dataclasses import replace

import numpy as np
import pytest
from report.made_up import sweep
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from skewlab.evaluation.curves import STEPS, calibration, confusion, mean_curves
from skewlab.evaluation.predictions_table import to_table
from skewlab.pipeline import Predictions


def predictions(labels=("no", "yes")):
    return sweep(["a"], ["none"], ["knn"], rows=3500, labels=labels).runs[0].tested


def over_folds(tested, score, label, column):
    table = to_table(tested)
    return np.mean([score(fold["label"] == label, fold[column]) for _, fold in table.groupby("fold")])


@pytest.mark.parametrize("decimals", [1, 9], ids=["tied scores", "distinct scores"])
def test_areas_under_the_curves_are_the_mean_scores(decimals):
    table = replace(predictions(), scores=predictions().scores.round(decimals))
    roc, precision = mean_curves([table])
    assert np.trapezoid(roc, STEPS) == pytest.approx(over_folds(table, roc_auc_score, "yes", "score"), abs=2e-3)
    assert precision[1:].mean() == pytest.approx(over_folds(table, average_precision_score, "yes", "score"), abs=2e-3)


def test_several_classes_are_macro_averaged():
    table = predictions(("a", "b", "score_c"))
    aucs = [over_folds(table, roc_auc_score, label, f"score_{label}") for label in ("a", "b", "score_c")]
    assert np.trapezoid(mean_curves([table]).roc, STEPS) == pytest.approx(np.mean(aucs), abs=2e-3)


def test_a_fold_with_one_class_has_no_curve():
    score, known = np.array([0.1, 0.9, 0.8, 0.2]), {"fold": np.array([0, 0, 1, 1]), "label": np.array([0, 1, 0, 0])}
    tested = Predictions.of_scores("01", 1, np.c_[1 - score, score], **known)
    assert (mean_curves([tested]).roc == 1).all()
    assert np.isnan(mean_curves([tested[np.array([2, 3])]]).roc).all()


def test_calibration_matches_scikit_learn():
    tested = predictions()
    true, stated = calibration_curve(tested.label, tested.probabilities[:, 1], n_bins=10)
    full = np.histogram(tested.probabilities[:, 1], 10, (0, 1))[0]
    enough = full[full > 0] >= 10
    np.testing.assert_allclose(calibration([tested]), [stated[enough], true[enough]])
    assert len(calibration([replace(tested, probabilities=None)])[0]) == 0


def test_confusion_matches_scikit_learn():
    tested = predictions(("a", "b", "c"))
    np.testing.assert_array_equal(
        confusion(tested.label, tested.decide(), 3), confusion_matrix(tested.label, tested.decide())
    )
