"""The tables that test nothing: the data sets, the times, and the figures behind the sensitivity curves."""

import numpy as np

from skewlab.data.words import listing, sentences
from skewlab.evaluation.grid import Cell, Grid
from skewlab.evaluation.sensitivity import Sensitivity
from skewlab.numerics.moments import moments
from skewlab.report.table import Entry, Table, number
from skewlab.report.wording import SCORE_NAMES, protocol

ROW_TYPES = ["safe", "borderline", "rare", "outlier"]
STEPS = ["resampling", "fitting", "predicting"]


def dataset_table(grid: Grid) -> Table:
    """The size, imbalance and overlap of each data set."""
    rows = []
    for name, facts in grid.about["datasets"].items():
        counts, overlap = sorted(facts["classes"].values(), reverse=True), facts.get("overlap", {})
        rows.append(
            [
                Entry(grid.names.get(name, name)),
                Entry(" / ".join(f"{count:,}" for count in counts)),
                *(number(facts[size], ",d") for size in ("rows", "columns")),
                number(counts[0] / counts[-1], ".2f"),
                *(number(100 * overlap.get(kind, np.nan), ".1f") for kind in ROW_TYPES),
                *(number(overlap.get(measure, np.nan)) for measure in ("fisher_ratio", "neighbour_error")),
            ]
        )
    caption = (
        "The data sets. "
        "IR is the largest class over the smallest. A row of the smallest class is safe with 4 or 5 of its own class "
        "among its 5 nearest neighbours, borderline with 2 or 3, rare with 1 and an outlier with none (Napierala and "
        "Stefanowski, 2016). Fisher is the largest discriminant ratio of one feature, and 1-NN the share of those rows "
        "whose nearest neighbour is of another class."
    )
    shares = [f"{kind.capitalize()} %" for kind in ROW_TYPES]
    header = ["Data set", "Class counts", "Rows", "Features", "IR", *shares, "Fisher", "1-NN"]
    return Table("Data sets", caption, header, rows, labels=2, most_columns=len(header))


def times_table(grid: Grid) -> Table:
    """The seconds of each method's fold on each data set, step by step, and their mean over the data sets."""
    times = {key: _mean_times(cell) for key, cell in grid.cells.items() if cell.finished}
    rows = [[*map(Entry, key), *(number(step, ".4f") for step in steps)] for key, steps in times.items()]
    shared = [task for task in grid.tasks if all((task, method) in times for method in grid.methods)]
    footer, remarks = [], []
    if len(shared) > 1:
        for method in grid.methods:
            means = np.mean([times[task, method] for task in shared], axis=0)
            footer.append([Entry("Mean"), Entry(method), *(number(step, ".4f") for step in means)])
        if left_out := [task for task in grid.tasks if task not in shared]:
            remarks.append(f"The means leave out {listing(left_out)}, where not every method finished.")
    if any(np.isnan(steps[0]) for steps in times.values()):
        remarks.append("Results of release 0.2.0 have only a total, which may lack a shared resampling.")
    caption = sentences(
        "Mean seconds for one fold. Each method is charged for its resampling in full, also where models shared it. "
        "Resampling and fitting include the inner fits for thresholds and tuning; thresholds=false times one fit.",
        *remarks,
        f"Device: {grid.about['device']}." if grid.about.get("device") else "",
        protocol(grid),
    )
    header = ["Data set", "Method", *(step.capitalize() for step in STEPS), "Total"]
    return Table("Times", caption, header, rows, labels=2, footer=footer)


def sensitivity_table(grid: Grid, sensitivities: dict[str, Sensitivity]) -> list[Table]:
    """The metric at each value of each number that the sweep varies; no table if it varies none."""
    rows = []
    for key, sensitivity in sensitivities.items():
        for (task, method), cells in sensitivity.curves.items():
            for value, cell in cells.items():
                is_default = method in sensitivity.defaults and sensitivity.defaults[method] == value
                setting = Entry("null") if value is None else number(value, "g")
                score = number(cell.mean[grid.metric])
                rows.append([*map(Entry, [key, task, method]), setting, score, Entry("yes" if is_default else "")])
    name = SCORE_NAMES[grid.metric]
    caption = sentences(f"Mean {name} over the test folds at each value of a key.", protocol(grid))
    header = ["Key", "Data set", "Method", "Value", name, "Default"]
    return [Table("Sensitivity", caption, header, rows, labels=3)] if rows else []


def _mean_times(cell: Cell) -> np.ndarray:
    steps = [[fold.get("seconds", {}).get(step, np.nan) for fold in cell.folds] for step in STEPS]
    return np.append(moments(np.array(steps, dtype=float)).mean, np.mean(cell.seconds))
