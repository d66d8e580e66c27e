"""From the names of a user's score functions to their code."""

import inspect
from collections.abc import Sequence
from pathlib import Path

from skewlab.data.errors import Refusal
from skewlab.evaluation.own_scores import OwnScore, own_score_name
from skewlab.evaluation.record import RESULT_COLUMNS, SCORES, check_report_keys
from skewlab.report.writing import TABLES
from skewlab.runs.methods import target_class
from skewlab.runs.plan import Run


def check_sweep_keys(runs: Sequence[Run]) -> None:
    """Refuse a `metric`, `scores` or `reference` that these runs cannot have."""
    config = runs[0].config
    if not isinstance(config.scores, list):
        raise Refusal(f"scores is {config.scores!r}. Give a list, such as [my_file.my_score].")
    own = own_score_targets(config.scores, config.metric)
    known = [*SCORES, *own, *map(own_score_name, own)]
    check_report_keys(config.metric, config.reference, [run.identity for run in runs], known)
    if config.metric not in SCORES and any(run.config.is_tuned for run in runs):
        raise Refusal(
            "Tuning goes by one of skewlab's scores. Set metric to one, and name yours under scores; "
            "skewlab report --metric can then pick the winner by yours."
        )


def checked_scores(runs: Sequence[Run], config_dir: Path | None) -> list[OwnScore]:
    """The own scores of prepared runs, each tried on made-up rows so that a mistake shows before any training."""
    config = runs[0].config
    scores = load_scores(own_score_targets(config.scores, config.metric), config_dir)
    kinds_of_labels = {(len(run.problem.coded[1]), run.problem.positive) for run in runs if run.problem}
    for score in scores:
        for classes, positive in kinds_of_labels:
            score.lower_is_better(classes, positive)
    return scores


def own_score_targets(scores: Sequence[str], metric: object) -> list[str]:
    """The functions among the `scores` and the `metric`, each once."""
    targets = [*scores, metric] if isinstance(metric, str) and "." in metric else scores
    return list(dict.fromkeys(map(str, targets)))


def load_scores(targets: Sequence[str], config_dir: Path | None = None) -> list[OwnScore]:
    """The functions `module.name`. A module is looked for in `config_dir`, the current folder, and then installed."""
    scores: dict[str, OwnScore] = {}
    for target in targets:
        name = own_score_name(target)
        if "." not in target:
            raise Refusal(f'The score "{target}" names no module. Write it as my_file.{target}.')
        if name in scores or name.lower() in [*RESULT_COLUMNS, *TABLES] or name.startswith(("tests_", "ranks_")):
            raise Refusal(f'The score {target} would be called "{name}", which is taken. Rename the function.')
        files = [folder.resolve() / f"{target.partition('.')[0]}.py" for folder in (config_dir, Path()) if folder]
        file = next((str(file) for file in files if file.is_file()), None)
        function = target_class({"name": "scores", "_target_": target, "file": file})
        if not callable(function) or inspect.isclass(function):
            raise Refusal(f"The score {target} is no function. Write one such as `def {name}(y_true, y_pred):`.")
        scores[name] = OwnScore(target, function)
    return list(scores.values())
