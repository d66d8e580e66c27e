"""From the names of a user's score functions to their code."""

import inspect
from collections.abc import Sequence
from pathlib import Path

from skewlab.data.errors import Refusal
from skewlab.evaluation.own_scores import OwnScore, own_score_name
from skewlab.evaluation.record import RESULT_COLUMNS
from skewlab.report.writing import TABLES
from skewlab.runs.methods import target_class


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
