"""Tune parameters on the training rows alone."""

import importlib.util
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from skewlab.columns.estimators import fresh
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.data.parameters import BadParameter, Count, check_parameters, parameters
from skewlab.data.progress import report_progress
from skewlab.models.fitting import Parts
from skewlab.numerics.scores import LOWER_IS_BETTER

WORST_SCORE = -2.0  # what Optuna is told of a trial that failed


@parameters
class Tuning:
    """A search with Optuna, whose first trial is the parameters as they stand.

    Parameters
    ----------
    trials : int
        How many settings to try.
    space : dict
        For names such as `model.max_depth`, a list of values, or a dict with `low`, `high` and perhaps `log`.
    metric : str
        The score to improve on held-out training rows.
    """

    trials: Count = 20
    space: Any = None
    metric: str = "pr_auc"

    def check(self, parts: Parts) -> None:
        """Refuse a search that cannot be made."""
        check_parameters(self, "tune")
        if not importlib.util.find_spec("optuna"):
            raise BadParameter("tune.trials needs Optuna. Install it: pip install optuna.")
        if not self.space:
            raise Refusal("Nothing is left to tune: no method of this run has a `search` in its YAML file. Add one.")
        for name, values in self.space.items():
            _with_settings(parts, {name: None})  # refuses an unknown name
            is_list = isinstance(values, list) and len(values) > 0
            is_range = isinstance(values, dict) and {"low", "high"} <= set(values)
            if not is_list and not is_range:
                raise BadParameter(f"The search for {name} is {values!r}. Give a list, or `low` and `high`.")

    def search(self, parts: Parts, scores_of: Callable[[Parts], dict[str, float]]) -> tuple[Parts, dict[str, Any]]:
        """The parts with the best settings found, and those settings."""
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sign = -1 if self.metric in LOWER_IS_BETTER else 1
        best: dict[str, Any] = {}
        best_score = np.nan_to_num(sign * scores_of(parts)[self.metric], nan=-np.inf)
        sampler = optuna.samplers.TPESampler(seed=parts.seed, n_startup_trials=min(10, max(3, self.trials // 3)))
        study = optuna.create_study(direction="maximize", sampler=sampler)
        for number in range(1, self.trials):
            report_progress("trial", number, self.trials)
            trial = study.ask()
            settings = {name: _suggest(trial, name, values) for name, values in self.space.items()}
            try:
                score = sign * scores_of(_with_settings(parts, settings))[self.metric]
            except FloatingPointError:
                score = np.nan
            study.tell(trial, WORST_SCORE if np.isnan(score) else score)
            if score > best_score:
                best, best_score = settings, score
        return _with_settings(parts, best), best

    def __repr__(self) -> str:
        return f"Tuning(trials={self.trials}, space={self.space!r}, metric={self.metric!r})"


def _suggest(trial: Any, name: str, values: list[Any] | dict[str, Any]) -> Any:
    if isinstance(values, list):
        return values[trial.suggest_categorical(name, list(range(len(values))))]
    is_integer = isinstance(values["low"], int) and isinstance(values["high"], int)
    suggest = trial.suggest_int if is_integer else trial.suggest_float
    return suggest(name, values["low"], values["high"], log=values.get("log", False))


def _with_settings(parts: Parts, settings: dict[str, Any]) -> Parts:
    changed: dict[str, Any] = {group: fresh(part) for group, part in vars(parts).items() if group != "seed"}
    for name, value in settings.items():
        group, _, parameter = name.partition(".")
        part: Any = changed.get(group)
        part = getattr(part, "estimator", getattr(part, "sampler", part))  # the user's own, unwrapped
        known = part.get_params() if hasattr(part, "get_params") else getattr(part, "__dict__", {})
        if parameter not in known:
            raise BadParameter(f"There is no {name} to tune. {did_you_mean(parameter, known)}")
        if hasattr(part, "set_params"):
            part.set_params(**{parameter: value})
        else:
            setattr(part, parameter, value)
    return replace(parts, **changed)
