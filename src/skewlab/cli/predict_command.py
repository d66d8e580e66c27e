"""`skewlab predict`."""

from argparse import Namespace

from skewlab.cli.file_output import separator_for, table_output
from skewlab.cli.terminal import say
from skewlab.composing.overrides import read_overrides, reading_options
from skewlab.data.words import count, plain_number
from skewlab.files.writing import append_csv
from skewlab.pipeline.file_scoring import ScoredFile
from skewlab.storage.saving import load


def execute(arguments: Namespace) -> int:
    """Write each row of a file with its decision and probability, a chunk at a time."""
    options = reading_options(read_overrides(arguments.overrides, sweep=False), "predict")
    pipeline = load(arguments.model)
    scored = ScoredFile(pipeline, arguments.file, options, arguments.threshold, arguments.top, arguments.reasons)
    with table_output(arguments.output, arguments.file, "predictions") as file:
        for number, table in enumerate(scored.tables()):
            append_csv(file, table, number == 0, separator_for(arguments.output))

    if scored.tied:
        which = "the first of them are flagged" if arguments.top else "the flags among them go by lot"
        say(f"{scored.tied:,} rows tie at the cut of the top, and {which}.", stderr=True)
    for note in [*scored.notes, *scored.watch.notes()]:
        say(note, stderr=True)
    for warning in scored.watch.warnings(pipeline.class_names_, pipeline.positive_):
        say(f"Warning: {warning}", "yellow", stderr=True)
    say(_summary(arguments, scored), stderr=arguments.output is None)
    return 0


def _summary(arguments: Namespace, scored: ScoredFile) -> str:
    said = f"Scored {count(scored.watch.rows, 'row')}" + (f" into {arguments.output}" if arguments.output else "")
    pipeline = scored.pipeline
    if pipeline.positive_ is None:
        return f"{said}."
    if arguments.top:
        rule = f"the top {arguments.top}"
    elif arguments.threshold is not None:
        rule = f"probability at least {arguments.threshold:.3g}"
    elif pipeline.rule.has_row_thresholds:
        rule = f"each at its own threshold: {pipeline.rule.describe_costs()}"
    elif pipeline.rule.flags_among(scored.watch.rows):
        rule = pipeline.rule.describe()
    else:
        rule = f"probability at least {pipeline.threshold_:.3g}"
    hits = f" Expect about {plain_number(round(scored.expected_hits, 1), 2)} hits among them." if scored.flagged else ""
    return f'{said}, and flagged {scored.flagged:,} as "{pipeline.class_names_[pipeline.positive_]}" ({rule}).{hits}'
