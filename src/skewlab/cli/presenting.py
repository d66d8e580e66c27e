"""What a run says before and after it trains."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from skewlab.cli.terminal import say, show_table
from skewlab.columns.describing import column_table
from skewlab.data.dataset import Dataset
from skewlab.data.words import count
from skewlab.evaluation.identity import RunIdentity
from skewlab.evaluation.record import Record
from skewlab.report.analysis import Analysis
from skewlab.report.answer import in_full
from skewlab.report.decision import GROUP_SCORE_NAMES, DecisionReport
from skewlab.report.main_table import main_table

MAX_COLUMNS = 40
MAX_NOTES = 12
MAX_ROWS = 60


def show_data(name: str, facts: Mapping[str, Any], only: Dataset | None) -> None:
    """A data set's size, notes and audit; with its columns if it is the `only` one and the user's own."""
    classes = ", ".join(f"{label} {rows:,}" for label, rows in facts["classes"].items())
    positive = f'; positive: "{facts["positive"]}"' if facts["positive"] is not None else ""
    say(f"{name}: {facts['rows']:,} rows, {count(facts['columns'], 'feature')}; classes: {classes}{positive}", "bold")
    if only:
        columns = column_table(only)
        rows = [
            [
                row["column"],
                row["type"],
                row["left_out"] or ", ".join(row["examples"])[:40],
                row["missing"] or "",
                row["distinct"] or "",
            ]
            for row in columns[:MAX_COLUMNS]
        ]
        more = f"... and {len(columns) - MAX_COLUMNS:,} more. " if len(columns) > MAX_COLUMNS else ""
        caption = f"{more}To change a type, set dataset.categorical, dataset.numeric or dataset.drop."
        show_table(["Column", "Type", "Examples", "Missing", "Distinct"], rows, left=3, caption=caption)
    for note in facts["notes"]:
        say(f"  {note}")
    for finding in facts["audit"]["findings"]:
        say(f"  Audit: {finding['text']}", "yellow" if finding["serious"] else "")


def show_results(analysis: Analysis, record: Record) -> None:
    """The table, the notes and the answer."""
    grid = analysis.grid
    table = main_table(analysis)
    if len(grid.tasks) > 1 and len(table.rows) > MAX_ROWS and grid.metric in grid.scores and len(grid.methods) <= 10:
        table = analysis.score_tables[grid.metric]
    say("")
    skip = int(len(grid.tasks) == 1 and not analysis.own_model)  # one data set needs no column for its name
    rows = [row[skip:] for row in [*table.rows, *table.footer]]
    show_table(table.header[skip:], rows, table.labels - skip, table.caption)
    if len(analysis.grid.cells) == 1:
        for report in analysis.decisions_with("groups").values():
            show_groups(report)
    _show_notes(record.results, "ok", "")
    say("")
    for sentence in in_full(analysis):
        say(sentence)
    _show_notes(record.results, "skipped", "yellow")
    _show_notes(record.results, "failed", "red")


def show_groups(report: DecisionReport) -> None:
    """The scores of each group, if there are groups."""
    rows = [
        [group.column, group.value, f"{group.rows:,}", *(f"{score} ({span})" if span else score for score, span in own)]
        for group, own in report.group_rows()
    ]
    if rows:
        say("")
        header = ["Column", "Group", "Rows", *GROUP_SCORE_NAMES.values()]
        show_table(header, rows, left=2, caption=f"With 95% intervals. {report.threshold_note()}")


def show_how_to_save(analysis: Analysis) -> None:
    """On one data set, the command that keeps the best method."""
    grid = analysis.grid
    best = sorted(grid.best(grid.metric)) if len(grid.tasks) == 1 else []
    if not best or grid.no_better_than_chance(best[0][0]):
        return
    run = grid.cells[best[0]].runs[0]
    if not run.config.model["_target_"].startswith(("skewlab.", "sklearn.", "imblearn.", "xgboost.", "lightgbm.")):
        return
    config = vars(run.config)
    words = [
        f"{group}={config[group].get('file') or config[group]['name']}" for group in ("dataset", "model", "resampler")
    ]
    usual = {"representation": "raw", "split": "auto" if config["dataset"].get("path") else "cv"}
    words += [f"{group}={config[group]['name']}" for group in usual if config[group]["name"] != usual[group]]
    words += [f"{group}.path={config[group]['path']}" for group in ("dataset", "split") if config[group].get("path")]
    words += map(str, run.identity.settings)
    say("To keep the best as a model that scores new rows:")
    say("  " + shlex.join(["skewlab", "run", *words, "save=true"]), "bold", copyable=True)


def _show_notes(results: pd.DataFrame, status: str, style: str) -> None:
    """Each distinct note once, with the runs that it is about. Every failure is listed."""
    about: dict[str, Counter[str]] = defaultdict(Counter)
    for row in results[(results["status"] == status) & (results["note"] != "")].to_dict("records"):
        about[row["note"]][str(RunIdentity.from_row(row))] += 1
    notes = list(about.items())
    shown = notes[:MAX_NOTES] if status == "ok" else notes
    for note, runs in shown:
        names = list(runs)[:3] if status == "ok" else list(runs)
        others = f" and {len(runs) - len(names)} more" if len(runs) > len(names) else ""
        say(f"{'Note' if status == 'ok' else status.capitalize()} ({'; '.join(names)}{others}): {note}", style)
    if len(shown) < len(notes):
        say(f"... and {len(notes) - len(shown):,} more notes in results.csv.")
