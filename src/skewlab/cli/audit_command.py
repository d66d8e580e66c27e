"""`skewlab audit`."""

from argparse import Namespace

from skewlab.cli.presenting import show_data
from skewlab.cli.terminal import say
from skewlab.composing.configs import compose_runs
from skewlab.composing.overrides import read_overrides
from skewlab.data.errors import Refusal
from skewlab.data.words import count
from skewlab.runs.gathering import describe_data
from skewlab.runs.plan import load_problems

SPLITS = {
    "cv": "stratified random folds",
    "group": "folds that keep each group of rows whole",
    "time": "each fold trains on earlier rows and tests on later ones",
    "holdout": "one random test set",
    "given": "the given test rows",
}


def execute(arguments: Namespace) -> int:
    """Show a table's types, the findings and the split that a run would use. Nothing is trained or written."""
    given = {"dataset.path": arguments.file, "dataset.target": arguments.target, "model": "logistic"}
    runs = compose_runs([{key: [value] for key, value in given.items()} | read_overrides(arguments.overrides, False)])
    load_problems(runs)
    for run in runs:
        if run.problem is None:
            raise Refusal(run.note)
        ((name, facts),) = describe_data([run]).items()
        show_data(name, facts, run.problem.dataset)
        if not any(finding["serious"] for finding in facts["audit"]["findings"]):
            say("  Audit: no leak was found.")
        split, folds = run.identity.split, count(len(run.problem.split.folds), "fold")
        say(f"Split: {split} ({SPLITS.get(split, 'your own')}), {folds}.", "bold")
    return 0
