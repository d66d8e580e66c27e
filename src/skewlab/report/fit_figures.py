"""Figures of what the fits recorded. Each takes, for some methods, what their folds recorded under one key."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from skewlab.report.canvas import COLORS, FAINT, INK, Chart, Sheet, color, name_rows, short, text_width

MOST_COLUMNS, MOST_CLASSES, MOST_FOLDS = 12, 10, 10
MOST_POINTS = 300

Recorded = dict[str, list[Any]]


def importance(method: str, importances: pd.Series) -> Chart:
    """One method's most important columns."""
    top = importances.iloc[:MOST_COLUMNS]
    names = [short(column) for column in top.index]
    sheet = Sheet(1, 1, (5, 0.22 * len(top) + 0.1), left=text_width(names) + 0.3)
    (axes,) = sheet.panels
    sheet.label(axes, method, "Fall in AUC when the column is permuted")
    axes.barh(range(len(top)), top, height=0.65, color=COLORS[0])
    name_rows(axes, names)
    which = f"The {len(top)} of {len(importances):,} columns" if len(top) < len(importances) else "The columns"
    return Chart("importance", f"{which} that matter most to {method}, on test rows, with no threshold.", sheet.figure)


def training(histories: Recorded) -> Chart:
    """A row for each network: its losses, and its AUC on the validation rows."""
    sheet = Sheet(2 * len(histories), 2, (3.9, 1.9), keys=["training rows", "validation rows", "epoch kept"])
    for index, (method, folds) in enumerate(histories.items()):
        losses, aucs = sheet.panels[2 * index : 2 * index + 2]
        sheet.label(losses, method, "Epoch", "Loss", whole_x=True)
        sheet.label(aucs, method, "Epoch", "Validation AUC", whole_x=True)
        for history in folds[:MOST_FOLDS]:
            best = history.get("best_epoch") or 0
            for axes, key, shade in [(losses, "train_loss", 0), (losses, "valid_loss", 1), (aucs, "valid_auc", 1)]:
                values = history.get(key) or []
                _series(axes, values, color=COLORS[shade], linewidth=1, alpha=0.75)
                if key != "train_loss" and 0 < best <= len(values) and values[best - 1] is not None:
                    axes.plot(best, values[best - 1], "o", color=INK, markersize=3, zorder=3)
    lines = [Line2D([], [], color=shade) for shade in COLORS[:2]]
    sheet.legend([*lines, Line2D([], [], color=INK, marker="o", markersize=3, linestyle="")])
    return Chart("training", f"Training curves, a line for each fold (at most {MOST_FOLDS}).", sheet.figure)


def class_weights(weights: Recorded) -> Chart:
    """How much each class's rows counted as training went on."""
    caption = "The mean weight of each class's rows during training, in the first fold."
    return _named_series("class_weights", caption, weights, "Epoch or round", "Mean row weight")


def losses(recorded: Recorded) -> Chart:
    """The losses that a resampler or model recorded of its own training."""
    return _named_series("losses", "Losses that the method recorded, in the first fold.", recorded, "Step", "Loss")


def images(samples: Recorded) -> Chart:
    """A row for each method, with an image for each class on a common scale."""
    rows = {method: list(folds[0].items())[:MOST_CLASSES] for method, folds in samples.items()}
    columns = max(map(len, rows.values()))
    left = text_width([short(method) for method in rows]) + 0.25
    side = min(1.6, (9.4 - left) / columns - 0.15)
    sheet = Sheet(len(rows) * columns, columns, (side, side), left=left, gap=0.15, below=0.1)
    for axes in sheet.panels:
        axes.set_axis_off()
    for down, (method, row) in enumerate(rows.items()):
        panels = sheet.panels[down * columns :]
        pixels = np.array([image for _, image in row], dtype=float)
        panels[0].text(-0.08, 0.5, short(method), transform=panels[0].transAxes, ha="right", va="center")
        for axes, (label, _), image in zip(panels, row, pixels, strict=False):
            axes.imshow(image, cmap="viridis", vmin=np.nanmin(pixels), vmax=np.nanmax(pixels), interpolation="none")
            axes.set_title(short(label, int(side * 12)))
    return Chart("images", "One row of each class, as an image.", sheet.figure)


def projection(projections: Recorded) -> Chart:
    """Real and synthetic rows in two dimensions, a panel for each method."""
    columns = ["x", "y", "label", "synthetic"]
    tables = {
        method: pd.DataFrame(folds[0], columns=columns).astype({"label": "str"})
        for method, folds in projections.items()
    }
    features = next(iter(projections.values()))[0].get("features")  # if the table has just two
    labels = list(pd.concat(tables.values()).query("~synthetic")["label"].value_counts().index[:MOST_CLASSES])
    keys = [*(short(label, 24) for label in labels), "synthetic"]
    if features:
        sheet = Sheet(len(tables), 3, (2.4, 2.3), keys=keys)
    else:
        sheet = Sheet(len(tables), 3, (2.85, 2.5), left=0.2, gap=0.3, below=0.1, keys=keys)
    for axes, (method, table) in zip(sheet.panels, tables.items(), strict=True):
        if features:
            sheet.label(axes, method, short(features[0], 30), short(features[1], 30))
        else:
            axes.set(title=short(method), xticks=[], yticks=[])
        for index, label in enumerate(labels):
            for synthetic, marker, alpha in [(True, "+", 0.45), (False, ".", 0.9)]:
                rows = table[(table["label"] == label) & (table["synthetic"] == synthetic)]
                rows = rows.iloc[_thinned(len(rows))]
                axes.plot(rows["x"], rows["y"], marker, markersize=4, color=color(index), alpha=alpha)
    dots = [Line2D([], [], color=color(index), marker="o", markersize=4, ls="") for index in range(len(labels))]
    sheet.legend([*dots, Line2D([], [], color=FAINT, marker="+", ls="")])
    view = "in the table's own units" if features else "along the first two principal components"
    caption = f"Real (dots) and synthetic rows (crosses) of the first fold {view}, up to {MOST_POINTS} a kind."
    return Chart("projection", caption, sheet.figure)


def _named_series(name: str, caption: str, recorded: Recorded, x: str, y: str) -> Chart:
    keys = list(dict.fromkeys(key for folds in recorded.values() for key in folds[0]))[:MOST_CLASSES]
    size = (2.4 if len(recorded) > 2 else 3.9, 1.9)
    sheet = Sheet(len(recorded), 3, size, keys=[short(key, 24) for key in keys])
    for axes, (method, folds) in zip(sheet.panels, recorded.items(), strict=True):
        sheet.label(axes, method, x, y, whole_x=True)
        for index, key in enumerate(keys):
            _series(axes, folds[0].get(key) or [], color=color(index))
    sheet.legend([Line2D([], [], color=color(index)) for index in range(len(keys))])
    return Chart(name, caption, sheet.figure)


def _series(axes: Axes, values: list[float | None], **style: Any) -> None:
    at = _thinned(len(values))
    axes.plot(at + 1, np.array(values, dtype=float)[at], marker="." if len(values) == 1 else "", **style)


def _thinned(count: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(int)
