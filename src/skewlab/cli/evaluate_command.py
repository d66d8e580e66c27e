"""`skewlab evaluate`."""

import shlex
from argparse import Namespace

from skewlab.cli.presenting import show_groups
from skewlab.cli.terminal import say, show_table
from skewlab.composing.overrides import read_overrides, reading_options
from skewlab.data.words import percent
from skewlab.report.model_check import ModelCheck
from skewlab.runs.paths import new_folder
from skewlab.study.evaluation import Evaluation, check_evaluation_folder


def execute(arguments: Namespace) -> int:
    """Score a labelled file with a saved model. The exit status is 1 if it is clearly worse than was promised."""
    options = reading_options(read_overrides(arguments.overrides, sweep=False), "evaluate", ["dataset.target", "by"])
    if arguments.output:
        check_evaluation_folder(arguments.output)
    target, by = arguments.target or options.get("target"), [*arguments.by, *options.get("by", [])]
    study = Evaluation(arguments.model, arguments.file, target, by, options, shlex.join(["skewlab", *arguments.words]))
    out = study.write(arguments.output or new_folder())
    _show(study.check)
    say(f"Results are in {out}; open {out / 'report.html'}", "bold", copyable=True)
    return int(study.verdict == "fails")


def _show(check: ModelCheck) -> None:
    rows = [[name, *found, *promised, remark] for name, found, promised, remark in check.score_rows()]
    show_table(["Score", "This file", "Interval", "Promised", "Interval", ""], rows, 1, check.score_caption())
    say("")
    rows = [
        [band["band"], *(percent(band[key]) for key in ("share", "predicted", "observed"))]
        for band in check.calibration
    ]
    show_table(["Probability", "Rows", "Stated", "Observed"], rows, 1)
    show_groups(check.report)
    say("")
    verdict, *others = check.sentences()
    say(verdict, "bold red" if check.verdict == "fails" else "bold")
    for sentence in [*others, *check.notes]:
        say(sentence)
    for warning in check.warnings:
        say(f"Warning: {warning}", "yellow")
