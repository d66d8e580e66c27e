"""The pipeline: everything that is fitted, as one scikit-learn estimator."""

import time
import warnings
from collections.abc import Mapping
from copy import copy
from dataclasses import fields, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from skewlab.columns.estimators import fresh, seed_of
from skewlab.columns.frames import as_frame, conform
from skewlab.columns.labels import match_labels
from skewlab.columns.named_columns import NamedColumns, column_settings
from skewlab.columns.weights import sample_by_weight
from skewlab.data.copies import first_equal_rows
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.data.parameters import Count, check_parameters, parameters
from skewlab.data.rows import Rows
from skewlab.models.base import Model, TableClassifier
from skewlab.models.fitting import Fitting, Parts
from skewlab.models.stock import ThirdPartyModel
from skewlab.pipeline.contributions import contributions, importances
from skewlab.pipeline.decision import Decision
from skewlab.pipeline.drift import DriftWarning
from skewlab.pipeline.drift.profile import Profile
from skewlab.pipeline.drift.shifts import Shift
from skewlab.pipeline.drift.watch import DriftWatch
from skewlab.pipeline.predictions import Predictions
from skewlab.pipeline.thresholds import choose_thresholds, decide
from skewlab.pipeline.training import train, tune
from skewlab.resamplers.adapter import as_balancer
from skewlab.resamplers.balancer import Balancer


@parameters
class SkewClassifier(TableClassifier):
    """Encode, resample, represent, train, calibrate and choose thresholds, all on the rows that `fit` is given.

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
        the model's own. A `decision` other than the best F1 gets them all the same.
    derive_features : bool
        Whether dates and codes get features of their own. False leaves a date one number, as papers do.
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
    feature_importances_ : ndarray
        Each column's share of the `contributions`, worked out when first asked for.
    tuned_ : dict
        The settings that tuning chose over those given.
    seconds_ : dict
        The time of `resampling`, and that of the rest of the `fitting`.
    notes_ : list of str
        What was decided for the user, such as a column that was left out as an identifier.
    schema_ : Schema
        The type of each column, by which new rows are read.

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
    derive_features: bool = True
    tuning: Any = None
    duplicates: Literal["auto", "together", "ignore"] = "auto"
    device: str | None = None
    n_jobs: Count | None = None
    random_state: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, times: Any = None) -> Self:
        """Fit on an array or a DataFrame.

        Parameters
        ----------
        X, y : array-like
            The training rows and their labels.
        sample_weight : array-like or None
            What each row counts for beside the others, in all that is fitted. The weights' scale does not matter.
        groups, times : array-like or None
            Each row's group or time, which the validation rows then respect.
        """
        return self.complete(self.begin(X, y, groups, times, sample_weight))

    def begin(self, X: Any, y: Any, groups: Any = None, times: Any = None, sample_weight: Any = None) -> Fitting:
        """The first half of `fit`, which reads and checks its arguments."""
        for learned in [name for name in vars(self) if name.endswith("_")]:  # such as a loaded model's promise
            delattr(self, learned)
        rows, labels, weights, ties = self._learn_table(X, y, sample_weight, groups, times, self.duplicates)
        self.class_names_ = [str(name) for name in self.classes_.tolist()]
        self.profile_ = Profile.fit(rows, None if groups is None else ties().groups, weights)
        counts = np.bincount(labels)
        # Weights may restore a thinned class or stress the rare one, so the rows and the weights both have a say.
        self.positive_ = self._positive_code(counts * np.bincount(labels, weights))
        self.sample_: Rows | None = rows[sample_by_weight(len(rows), weights, _importance_rows(rows))]
        self.importances_: np.ndarray | None = None
        parts = self.checked_parts(counts, len(rows.levels))
        return Fitting(rows, labels, weights, self.classes_, parts, ties, self._read, self.derive_features)

    def complete(self, fitting: Fitting) -> Self:
        """The second half of `fit`. A sweep gives its `fitting` the work that other models of the fold have done."""
        start = time.perf_counter()
        self.tuned_: dict[str, Any] = {}
        self.rule_ = copy(self.rule)
        fitting = self._in_users_terms(fitting)
        if self.tuning:
            fitting, self.tuned_ = tune(fitting, self.tuning, self.positive_)
        trained = train(fitting, calibrates=self.thresholds or self.rule.rule != "f1")
        self.model_, self.resampled_, self.calibration_, self.held_out_, notes = trained
        self.notes_ += notes
        for column in self.model_.features_.blanked:
            name = self.coder_.names[column]
            self.notes_.append(f'"{name}" is not used: rows that share a value of it tend to differ in their labels.')
        self.cuts_: dict[str, np.ndarray] = {}
        self.calibration_rows_ = 0
        if held := self.held_out_:
            self.cuts_, reached = choose_thresholds(self.rule, held.probabilities, held.labels, self.positive_)
            self.notes_ += [] if reached else [self.rule.unreached_note()]
            like_new_rows = held.probabilities if held.newest is None else held.newest
            decided = decide(like_new_rows, self.rule_thresholds, self.positive_)
            self.decided_shares_ = np.bincount(decided, minlength=len(self.classes_)) / len(decided)
            self.calibration_rows_ = min(len(held.labels), len(fitting.rows))
        seconds = time.perf_counter() - start + fitting.clock.saved
        self.seconds_ = {"resampling": fitting.clock.resampling, "fitting": seconds - fitting.clock.resampling}
        return self

    def predictions(self, X: Any, *, costs: bool | None = None, watch: DriftWatch | None = None) -> Predictions:
        """The scores, probabilities and decisions of some rows. Every other way to score calls this.

        Parameters
        ----------
        X : DataFrame, array, dict or list of dicts
            The rows; or `Rows` that are already encoded, which are not checked for drift.
        costs : bool or None
            Whether to read the rule's costs; None does if the rule needs them.
        watch : DriftWatch or None
            Counts how the rows differ from training's, over several calls. None gives a `DriftWarning` at once.
        """
        table = None if isinstance(X, Rows) else as_frame(X)
        features = None if table is None else self._features(table)
        rows = X if features is None else self.coder_.encode(features)
        scores = self.model_.scores(rows)[first_equal_rows(rows.values)]  # BLAS's last digits vary with the position
        probabilities = self.calibration_(scores) if self.calibration_ else None
        made = Predictions.of_scores(
            self.class_names_, self.positive_, scores, rule=self.rule, probabilities=probabilities
        )
        at_threshold = made.decisions["own"]
        if probabilities is not None:
            decided = {rule: decide(probabilities, own, self.positive_) for rule, own in self.cuts_.items()}
            at_threshold = decided.get(self.rule.rule, decided["f1"])
            made = made.with_decisions(f1=decided["f1"], gmean=decided["gmean"], rule=at_threshold)
        if table is None or features is None:
            return made

        if self.rule.has_row_thresholds if costs is None else costs:
            columns = conform(table, replace(self.schema_, columns=self.rule.cost_specs(self.schema_)))
            made = replace(made, costs=self.rule.costs(columns if watch else columns.reset_index(drop=True)))
        if watch:
            watch.see(features, rows, at_threshold)
        else:
            self._warn_of_drift(features.reset_index(drop=True), rows, at_threshold)
        return made.with_decisions(rule=made.decide()) if made.costs or not self.rule.has_row_thresholds else made

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class under the decision rule."""
        decided = self.predictions(X).decisions["rule"]
        return self.classes_[decided]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's calibrated probability, in the order of `classes_`. Warns of rows unlike training's."""
        return self.predictions(X, costs=False).stated

    def predict_scores(self, X: Any) -> np.ndarray:
        """The model's own score for each class."""
        return self.predictions(self._read(X)).scores

    def contributions(self, X: Any) -> pd.DataFrame:
        """How much each column adds to each row's log odds, against a typical training row.

        Of two classes those are the positive one's; of several, the predicted one's against the mean of the others.
        A row's contributions and its `attrs["base"]` add up to the log odds that `predict_proba` gives it.
        """
        features = self._features(X)
        values, base = contributions(self, self.coder_.encode(features))
        frame = pd.DataFrame(values, index=features.index, columns=self.coder_.names)
        frame.attrs["base"] = float(np.median(base)) if self.positive_ is not None else base.tolist()
        return frame

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the absolute contributions to some training rows; 0 for one that was left out."""
        if self.importances_ is None:
            rows = getattr(self, "sample_", None) or self.profile_.made_up(self.coder_.levels, 64)  # none are stored
            self.importances_ = importances(self, rows)
        return pd.Series(self.importances_, self.coder_.names).reindex(self._given_names(), fill_value=0).to_numpy()

    def drift(self, X: Any) -> pd.DataFrame:
        """A row for each clear change from training's columns to those of `X`, the largest first.

        `direction` is `up` or `down`, `what` names the rows whose share changed most, `before` and `now` give that
        share, and `sentence` says it in words.
        """
        features, watch = self._features(X), self.drift_watch()
        watch.see(features, self.coder_.encode(features), decided=np.zeros(0, int))
        return pd.DataFrame(watch.shifts(), columns=[field.name for field in fields(Shift)])

    def drift_watch(self) -> DriftWatch:
        """What sets new rows beside the training rows, a chunk at a time."""
        return DriftWatch(self.profile_, self.coder_, self.decided_shares_ if self.cuts_ else None)

    def relabel(self, values: Mapping[str, Any]) -> Self:
        """Give each class the user's own value, even where `fit` takes only its spelling, as of 3 beside "rest"."""
        self.classes_ = pd.Series([values[name] for name in self.class_names_]).to_numpy()
        self.positive = None if self.positive is None else values[self.positive]
        return self

    @property
    def rule_thresholds(self) -> np.ndarray:
        """Each class's threshold under the rule. If that gives each row its own, those of the best F1 stand in."""
        return self.cuts_.get(self.rule.rule, self.cuts_["f1"])

    @property
    def threshold_(self) -> float:
        if self.positive_ is None or self.rule.has_row_thresholds:
            raise AttributeError("there is no one threshold for more than two classes, or for costs that are columns")
        return float(self.cuts_[self.rule.rule][self.positive_]) if self.cuts_ else 0.5

    def checked_parts(self, counts: np.ndarray, features: int) -> Parts:
        """Seeded copies of the parts, or a `Refusal` if they cannot work on training rows of this size."""
        check_parameters(self)
        self.rule.check(len(counts))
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
        device = None if self.device == "auto" else self.device  # only skewlab's models know `auto`, and None is that
        settings = {"random_state": seed, "device": device, "n_jobs": self.n_jobs}
        parts = Parts(seed=seed, **{name: fresh(part, **settings) for name, part in named.items()})
        if self.tuning:
            self.tuning.check(parts)
        return parts

    @property
    def rule(self) -> Decision:
        """`decision`, or the default one. Once fitted, it is the one that the thresholds were chosen for."""
        return getattr(self, "rule_", None) or self.decision or Decision()

    def column_settings(self) -> dict[str, dict[str, Any]]:
        """For `model` and `resampler`, if they are a library's and have any: their settings that refer to columns."""
        parts = {"model": self.model, "resampler": self.resampler}
        found = {
            group: column_settings(part) for group, part in parts.items() if not isinstance(part, Model | Balancer)
        }
        return {group: settings for group, settings in found.items() if settings}

    def _warn_of_drift(self, features: pd.DataFrame, rows: Rows, decided: np.ndarray) -> None:
        watch = self.drift_watch()
        watch.see(features, rows, decided)
        for warning in [*watch.notes(beyond_chance=True), *watch.warnings(self.class_names_, self.positive_)]:
            warnings.warn(warning, DriftWarning, stacklevel=4)

    def _positive_code(self, counts: np.ndarray) -> int | None:
        names = self.classes_.tolist()
        if self.positive is None:
            return int(counts[1] <= counts[0]) if len(names) == 2 else None
        (code,) = match_labels([str(self.positive)], self.class_names_)
        if code is None:
            raise Refusal(f"No training row has the class {self.positive!r}. {did_you_mean(str(self.positive), names)}")
        if len(names) > 2:
            raise Refusal("A positive class needs two classes. Pass `y == positive` as the labels.")
        return code

    def _given_names(self) -> list[str]:
        """The columns that `fit` was given, with those that it left out."""
        return list(self.schema_.names if self.n_features_in_ > len(self.coder_.names) else self.coder_.names)

    def _in_users_terms(self, fitting: Fitting) -> Fitting:
        """Make a library's settings mean the user's class and columns. Derived features would escape them."""
        if isinstance(model := fitting.parts.model, ThirdPartyModel):
            model.positive = self.positive_
        for group, settings in self.column_settings().items():
            getattr(fitting.parts, group).named = NamedColumns.checked(settings, self._given_names(), self.coder_)
            fitting = replace(fitting, derive=False)
        return fitting


def _importance_rows(rows: Rows) -> int:
    """How many rows the importances are taken from: fewer of a wide table, where each costs more."""
    return int(np.clip(10_000 // len(rows.levels), 16, 256))
