"""The pipeline: everything that is fitted, as one scikit-learn estimator."""

from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from skewlab.columns.estimators import TableEstimator, fresh, seed_of
from skewlab.data.copies import copies_among
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.data.parameters import Count, check_parameters, parameters
from skewlab.data.partition import Ties, groups_with_copies
from skewlab.data.rows import Rows
from skewlab.evaluation.scores import fold_scores
from skewlab.models.base import Model
from skewlab.models.stock import ThirdPartyModel
from skewlab.pipeline.calibration import Calibration
from skewlab.pipeline.fitting import Fitting, Parts
from skewlab.pipeline.thresholds import Decision, choose_thresholds, decide
from skewlab.resamplers.adapter import as_balancer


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
    tuning : Tuning or None
        A search for the parts' parameters, on held-out training rows.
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
    tuned_ : dict
        The settings that tuning chose over those given.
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
    tuning: Any = None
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
        self.__dict__.pop("schema_", None)
        rows = self._learn_columns(X)
        labels = self._learn_classes(y, rows)
        counts = np.bincount(labels)
        self.positive_ = self._positive_code(counts)
        parts, ties = self.checked_parts(counts, len(rows.levels)), cache(partial(self._ties, rows, groups, times))
        fitting = Fitting(rows, labels, self.classes_, parts, ties, shared, self._read)
        self.tuned_: dict[str, Any] = {}
        if self.tuning:
            same_rows = not any(name.startswith("resampler.") for name in self.tuning.space)
            fitting = replace(fitting, shared=({} if shared is None else shared) if same_rows else None)
            parts, self.tuned_ = self.tuning.search(parts, lambda tried: self._judge(replace(fitting, parts=tried)))
            fitting = replace(fitting, parts=parts)
        self.model_, self.resampled_, valid = fitting.train()
        self.notes_ = [*self.resampled_.notes, *self.model_.notes_]
        self.calibration_: Calibration | None = None
        self.cuts_: dict[str, np.ndarray] = {}
        if self.thresholds or self.model_.weighs_evidence:
            held, evidence = (valid, [self.model_.evidence(rows[valid])]) if len(valid) else fitting.held_out()
            self._learn_from_held_out(rows, labels, held, evidence)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class under the decision rule."""
        decided = self.decide(self.predict_proba(X))
        return self.classes_[decided]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's calibrated probability, in the order of `classes_`."""
        return self.probabilities(self._read(X))

    def probabilities(self, rows: Rows) -> np.ndarray:
        """`predict_proba`, for rows that `coder_` has encoded."""
        scores = self.model_.scores(rows)
        return self.calibration_(scores) if self.calibration_ else scores

    def predict_scores(self, X: Any) -> np.ndarray:
        """The model's own score for each class."""
        rows = self._read(X)
        return self.model_.scores(rows)

    def decide(self, probabilities: np.ndarray, rule: str | None = None) -> np.ndarray:
        """Places in `classes_` for what `predict_proba` gave, under the decision rule or under `f1` or `gmean`."""
        if not self.cuts_:
            return probabilities.argmax(1)
        return decide(probabilities, self.cuts_[rule or self._decision.rule], self.positive_)

    @property
    def threshold_(self) -> float:
        if self.positive_ is None:
            raise AttributeError("a pipeline of more than two classes has no one threshold")
        return float(self.cuts_[self._decision.rule][self.positive_]) if self.cuts_ else 0.5

    def checked_parts(self, counts: np.ndarray, features: int) -> Parts:
        """Seeded copies of the parts, or a `Refusal` if they cannot work on training rows of this size."""
        check_parameters(self)
        self._decision.check(len(counts))
        model, resampler, seed = self.model, as_balancer(self.resampler), seed_of(self.random_state)
        if model is None:
            from skewlab.models.xgboost import XGBoost

            model = XGBoost()
        model = model if isinstance(model, Model) else ThirdPartyModel(model)
        representation = self.representation or model.default_representation()
        if representation.gives != model.takes:
            raise Refusal(
                f"{type(model).__name__} takes {model.takes}, but {type(representation).__name__} gives "
                f"{representation.gives}. Leave representation out, and the model takes its own."
            )
        named = {"representation": representation, "resampler": resampler, "model": model}
        for name, part in named.items():
            check_parameters(part, name)
            part.check_size(counts, features)
        settings = {"random_state": seed, "device": self.device, "n_jobs": self.n_jobs}
        parts = Parts(seed=seed, **{name: fresh(part, **settings) for name, part in named.items()})
        if self.tuning:
            self.tuning.check(parts)
        return parts

    @property
    def _decision(self) -> Decision:
        return self.decision or Decision()

    def _read(self, X: Any) -> Rows:
        if isinstance(X, pd.DataFrame) and hasattr(self, "schema_"):  # a saved model reads by its file's types
            from skewlab.columns.scoring_input import conform

            X = conform(X, self.schema_)
        return super()._read(X)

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
        joined = groups_with_copies(
            partial(copies_among, rows.values), self.duplicates, None if groups is None else np.asarray(groups)
        )
        return Ties(joined, None if times is None else pd.factorize(np.asarray(times), sort=True)[0])

    def _learn_from_held_out(
        self, rows: Rows, labels: np.ndarray, held: np.ndarray, evidence: list[np.ndarray]
    ) -> None:
        counts = np.bincount(labels)
        unheld = np.flatnonzero(np.bincount(labels[held], minlength=len(counts))[labels] == 0)
        if len(unheld):
            self.notes_.append("A class is too small to hold any of it out, so it is calibrated on its training rows.")
            held, evidence = np.r_[held, unheld], [*evidence, self.model_.evidence(rows[unheld])]
        scores = self.model_.weigh(np.concatenate(evidence), labels[held])
        if not self.thresholds:
            return
        self.calibration_ = Calibration.fit(scores, labels[held])
        probabilities = self.calibration_(scores)
        self.cuts_, notes = choose_thresholds(self._decision, probabilities, labels[held], self.positive_)
        self.notes_ += notes
        self.decided_shares_ = np.bincount(self.decide(probabilities), minlength=len(counts)) / len(held)

    def _judge(self, fitting: Fitting) -> dict[str, float]:
        """The scores of a fitting's parts on held-out training rows."""
        held, evidence = fitting.held_out()
        if not len(held):
            raise Refusal("The training rows are too few to tune on. Set tune.trials=0.")
        labels = fitting.labels[held]
        scores = fresh(fitting.parts.model).weigh(np.concatenate(evidence), labels)
        probabilities = Calibration.fit(scores, labels)(scores)
        cuts, _ = choose_thresholds(Decision(), probabilities, labels, self.positive_)
        tuned = {rule: decide(probabilities, cut, self.positive_) for rule, cut in cuts.items()}
        return fold_scores(labels, scores, self.positive_, probabilities, tuned)
