import numpy as np
import pandas as pd
import pytest
from report.made_up import sweep
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from skewlab.evaluation.curves import STEPS, calibration, confusion, mean_curves


def predictions(labels=("no", "yes")):
    return sweep(["a"], ["none"], ["knn"], rows=3500, labels=labels).runs[0].predictions


def over_folds(table, score, label, column):
    return np.mean([score(fold["label"] == label, fold[column]) for _, fold in table.groupby("fold")])


@pytest.mark.parametrize("decimals", [1, 9], ids=["tied scores", "distinct scores"])
def test_areas_under_the_curves_are_the_mean_scores(decimals):
    table = predictions().round(decimals)
    roc, precision = mean_curves([table], "yes")
    assert np.trapezoid(roc, STEPS) == pytest.approx(over_folds(table, roc_auc_score, "yes", "score"), abs=2e-3)
    assert precision[1:].mean() == pytest.approx(over_folds(table, average_precision_score, "yes", "score"), abs=2e-3)


def test_several_classes_are_macro_averaged():
    table = predictions(("a", "b", "score_c"))
    aucs = [over_folds(table, roc_auc_score, label, f"score_{label}") for label in ("a", "b", "score_c")]
    assert np.trapezoid(mean_curves([table], None).roc, STEPS) == pytest.approx(np.mean(aucs), abs=2e-3)


def test_a_fold_with_one_class_has_no_curve():
    table = pd.DataFrame({"repeat": 0, "fold": [0, 0, 1, 1], "label": [0, 1, 0, 0], "score": [0.1, 0.9, 0.8, 0.2]})
    assert (mean_curves([table], "1").roc == 1).all()
    assert np.isnan(mean_curves([table[2:]], "1").roc).all()


def test_calibration_matches_scikit_learn():
    table = predictions()
    true, stated = calibration_curve(table["label"] == "yes", table["probability"], n_bins=10)
    full = np.histogram(table["probability"], 10, (0, 1))[0]
    enough = full[full > 0] >= 10
    np.testing.assert_allclose(calibration([table], "yes"), [stated[enough], true[enough]])
    assert len(calibration([table.assign(probability=np.nan)], "yes")[0]) == 0


def test_confusion_matches_scikit_learn():
    table, classes = predictions(("a", "b", "c")), ["c", "a", "b"]
    expected = confusion_matrix(table["label"], table["predicted"], labels=classes)
    np.testing.assert_array_equal(confusion([table, table], classes), 2 * expected)
