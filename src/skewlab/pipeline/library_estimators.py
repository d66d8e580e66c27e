"""Store libraries' estimators with skops, which builds only the types that it is told to trust."""

import importlib
import io
import re
import zipfile
from typing import Any

from skewlab.data.errors import Refusal
from skewlab.pipeline.tree_checks import check_estimator, check_xgboost

# What skops may build beyond the scikit-learn estimators and NumPy values that it trusts by itself. None of these
# runs code of the file's choice, and `tree_checks` covers those that hold indices.
TRUSTED = [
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
IMBLEARN_PACKAGES = ["combine", "ensemble", "over_sampling", "pipeline", "under_sampling"]  # whose classes are trusted


def dump_estimators(estimators: list[Any]) -> bytes:
    """The content of a skops file, or a `Refusal` if `load_estimators` would not trust it."""
    import skops.io

    content = skops.io.dumps(estimators, compression=zipfile.ZIP_DEFLATED)
    untrusted = sorted(set(skops.io.get_untrusted_types(data=content)) - set(_trusted(content)))
    if untrusted:
        raise Refusal(
            f"A saved model holds no code, so it cannot hold {untrusted[0]}. Use a model of skewlab, scikit-learn, "
            "imbalanced-learn, XGBoost or LightGBM, or leave save=true out."
        )
    return bytes(content)


def load_estimators(content: bytes) -> list[Any]:
    """The estimators in a skops file, with their trees checked."""
    import skops.io

    archive = zipfile.ZipFile(io.BytesIO(content))
    for name in archive.namelist():
        if name.endswith(".bin"):  # plain bytes, which is how an XGBClassifier holds its booster
            check_xgboost(archive.read(name))
    estimators: list[Any] = skops.io.loads(content, trusted=_trusted(content))
    check_estimator(estimators)
    return estimators


def libraries_in(content: bytes) -> set[str]:
    """The libraries besides scikit-learn whose classes a skops file names."""
    schema = zipfile.ZipFile(io.BytesIO(content)).read("schema.json").decode()
    return set(re.findall(r'"__module__": "(imblearn|lightgbm|xgboost)\b', schema))


def _trusted(content: bytes) -> list[str]:
    if "imblearn" not in libraries_in(content):
        return TRUSTED
    packages = [importlib.import_module(f"imblearn.{name}") for name in IMBLEARN_PACKAGES]
    exported = [getattr(package, name) for package in packages for name in package.__all__]
    return TRUSTED + [f"{cls.__module__}.{cls.__name__}" for cls in exported if isinstance(cls, type)]
