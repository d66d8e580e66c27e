"""The pipeline: everything that is fitted, as one scikit-learn estimator."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.data.estimators import TableEstimator, fresh, seed_of
from skewlab.data.parameters import Count, check_parameters, parameters
from skewlab.data.partition import Ties, groups_with_copies, inner_pairs, validation_pair
from skewlab.data.rows import Rows
from skewlab.models.base import Model
from skewlab.models.stock import ForeignModel
from skewlab.pipeline.calibration import Calibration
from skewlab.pipeline.fitting import Fitting, Parts
from skewlab.pipeline.thresholds import Decision, choose_cuts, decide
from skewlab.resamplers.adapter import Foreign
from skewlab.resamplers.balancer import Balancer

ENOUGH_TO_CALIBRATE = 100  # validation rows of the rarest class that make inner folds needless


class Meaningless(Refusal):
    """The model cannot take what the representation gives."""


@parameters
class SkewClassifier(ClassifierMixin, TableEstimator):
    """Clean, resample, represent, train, calibrate and choose thresholds, all on the rows that `fit` is given.

    Parameters
    ----------
    model : estimator or None
        A model of `skewlab.models` or any scikit-learn classifier; None is `XGBoost()`.
    resampler : estimator or None
        A method of `skewlab.resamplers` or anything with `fit_resample`; None leaves the rows as they are.
    representation : estimator or None
        One of `skewlab.representations`; None is the model's own.
    positive : label or None
        The class to flag, of two; None is the rarer.
    decision : Decision or None
        The rule that `predict` follows; None is the best F1.
    thresholds : bool
        False skips calibration, thresholds and the extra fits that they need: `predict_proba` and `predict` are then
        the model's own.
    duplicates : {"auto", "together", "ignore"}
        Whether copied rows stay together when validation rows are set aside; `auto` if chance does not explain them.
    device : str or None
        For a model that has no device of its own.
    n_jobs : int or None
        For a model that has no number of threads of its own.
    random_state : int, RandomState or None
        Seeds the validation rows, and each part that has no seed of its own.

    Attributes
    ----------
    model_ : Model
        The trained model, which holds its representation.
    threshold_ : float
        Of two classes, the probability from which `predict` flags a row.
    notes_ : list of str
        What was decided for the user.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from skewlab.models import Logistic
    >>> from skewlab.resamplers import SMOTE
    >>> X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> SkewClassifier(model=Logistic(), resampler=SMOTE(), random_state=0).fit(X, y).score(X, y) > 0.95
    True
    """

    model: Any = None
    resampler: Any = None
    representation: Any = None
    positive: Any = None
    decision: Any = None
    thresholds: bool = True
    duplicates: Literal["auto", "together", "ignore"] = "auto"
    device: str | None = None
    n_jobs: Count | None = None
    random_state: Any = None

    def fit(self, X: Any, y: Any, groups: Any = None, times: Any = None, shared: dict[Any, Any] | None = None) -> Self:
        """Fit on an array or a DataFrame.

        Parameters
        ----------
        X, y : array-like
            The training rows and their labels.
        groups, times : array-like or None
            Each row's group or time, which the validation rows then respect.
        shared : dict or None
            A dict, empty at first, through which pipelines that differ only in the model and representation share the
            rows that they resample from the same `X` and `y`.
        """
        rows = self._learn_columns(X)
        labels = self._learn_classes(y, rows)
        counts = np.bincount(labels)
        self.positive_ = self._positive_code(counts)
        fitting = Fitting(rows, labels, self.classes_, self.checked_parts(counts, rows.values.shape[1]), shared)
        everything, seed = np.arange(len(rows)), fitting.parts.seed
        stops_early, valid = fitting.parts.model.holds_out(counts), everything[:0]
        if stops_early or self.thresholds:
            ties = fitting.once("ties", lambda: self._ties(rows, groups, times))
            train, valid = fitting.once("validation", lambda: validation_pair(labels, ties, seed))
        stops_early = stops_early and len(valid) > 0
        self.model_, self.resampled_ = fitting.train(train, valid) if stops_early else fitting.train(everything)
        self.notes_ = [*self.resampled_.notes, *self.model_.notes_]
        self.calibration_, self.cuts_ = None, {}
        if not self.thresholds:
            return self
        if stops_early:
            held, scores = valid, self.model_.scores(rows[valid])
        elif np.bincount(labels[valid], minlength=len(counts)).min() >= ENOUGH_TO_CALIBRATE:
            held, scores = fitting.held_out_scores([(train, valid)])
        else:
            held, scores = fitting.held_out_scores(fitting.once("inner", lambda: inner_pairs(labels, ties, seed)))
        self._calibrate(rows, labels, held, scores)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class under the decision rule."""
        return self.decide(self.predict_proba(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's calibrated probability, in the order of `classes_`."""
        scores = self.predict_scores(X)
        return self.calibration_(scores) if self.calibration_ else scores

    def predict_scores(self, X: Any) -> np.ndarray:
        """The model's own score for each class."""
        rows = self._read(X)
        return self.model_.scores(rows)

    def decide(self, probabilities: np.ndarray, rule: str | None = None) -> np.ndarray:
        """The classes for what `predict_proba` gave, under the decision rule or under `f1` or `gmean`."""
        if not self.cuts_:
            return self.classes_[probabilities.argmax(1)]
        return self.classes_[decide(probabilities, self.cuts_[rule or self._decision.rule], self.positive_)]

    @property
    def threshold_(self) -> float:
        if self.positive_ is None:
            raise AttributeError("a pipeline of more than two classes has no one threshold")
        return float(self.cuts_[self._decision.rule][self.positive_]) if self.cuts_ else 0.5

    def checked_parts(self, counts: np.ndarray, features: int) -> Parts:
        """Seeded copies of the parts, or a `Refusal` if they cannot work on training rows of this size."""
        check_parameters(self)
        self._decision.check(len(counts))
        model, resampler, seed = self.model, self.resampler or Balancer(), seed_of(self.random_state)
        if model is None:
            from skewlab.models.xgboost import XGBoost

            model = XGBoost()
        model = model if isinstance(model, Model) else ForeignModel(model)
        resampler = resampler if isinstance(resampler, Balancer) else Foreign(resampler)
        representation = self.representation or model.default_representation()
        if representation.gives != model.takes:
            raise Meaningless(
                f"{type(model).__name__} takes {model.takes}, but {type(representation).__name__} gives "
                f"{representation.gives}. Leave representation out, and the model takes its own."
            )
        named = {"representation": representation, "resampler": resampler, "model": model}
        for name, part in named.items():
            check_parameters(part, name)
            part.check_size(counts, features)
        settings = {"random_state": seed, "device": self.device, "n_jobs": self.n_jobs}
        return Parts(seed=seed, **{name: fresh(part, **settings) for name, part in named.items()})

    @property
    def _decision(self) -> Decision:
        return self.decision or Decision()

    def _positive_code(self, counts: np.ndarray) -> int | None:
        names = self.classes_.tolist()
        if self.positive is None:
            return int(counts[1] <= counts[0]) if len(names) == 2 else None
        if self.positive not in names:
            raise Refusal(f"No training row has the class {self.positive!r}. {did_you_mean(str(self.positive), names)}")
        if len(names) > 2:
            raise Refusal("A positive class needs two classes. Pass `y == positive` as the labels.")
        return int(names.index(self.positive))

    def _ties(self, rows: Rows, groups: Any, times: Any) -> Ties:
        joined = groups_with_copies(rows.values, self.duplicates, None if groups is None else np.asarray(groups))
        return Ties(joined, None if times is None else pd.factorize(np.asarray(times), sort=True)[0])

    def _calibrate(self, rows: Rows, labels: np.ndarray, held: np.ndarray, scores: np.ndarray) -> None:
        counts = np.bincount(labels)
        unheld = np.flatnonzero(np.bincount(labels[held], minlength=len(counts))[labels] == 0)
        if len(unheld):
            self.notes_.append("A class is too small to hold any of it out, so it is calibrated on its training rows.")
            held, scores = np.r_[held, unheld], np.vstack([scores, self.model_.scores(rows[unheld])])
        self.calibration_ = Calibration.fit(scores, labels[held])
        probabilities, shares = self.calibration_(scores), counts / counts.sum()
        self.cuts_, notes = choose_cuts(self._decision, probabilities, labels[held], shares, self.positive_)
        self.notes_ += notes
