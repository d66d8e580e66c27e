"""Figures of how well the methods did."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.collections import LineCollection, PolyCollection

from skewlab.evaluation.curves import STEPS, calibration, mean_curves
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.paired import LEVEL
from skewlab.evaluation.ranking import Ranking
from skewlab.pipeline.predictions import Predictions
from skewlab.report.canvas import COLORS, FAINT, INK, WIDTH, Chart, Sheet, color, name_rows, short, text_width
from skewlab.report.wording import SCORE_NAMES

Line = list[tuple[float, float]]


def box_plots(grid: Grid, name: str, panels: list[tuple[str, str]]) -> Chart:
    """A panel for each (task, score), with a box for each method."""
    names = [short(method, 50) for method in grid.methods]
    left, columns = text_width(names) + 0.25, 3
    size = ((WIDTH - left - 0.9) / columns, 0.2 * len(names) + 0.15)
    sheet = Sheet(len(panels), columns, size, left=left, gap=0.35, below=0.3)
    best = {score: grid.best(score) for score in {score for _, score in panels}}
    for index, (axes, (task, score)) in enumerate(zip(sheet.panels, panels, strict=True)):
        sheet.label(axes, task if len(grid.tasks) > 1 else SCORE_NAMES[score])
        name_rows(axes, names, written=index % columns == 0)
        _boxes(axes, grid.folds[task].scores[score], [(task, method) in best[score] for method in grid.methods])
    what = SCORE_NAMES[panels[0][1]] if len(grid.tasks) > 1 else "Scores"
    caption = f"{what} over the test folds: the median, the middle half, and whiskers. The best mean is in orange."
    return Chart(name, caption, sheet.figure)


def _boxes(axes: Axes, scores: np.ndarray, best: list[bool]) -> None:
    """All boxes in a few collections, where `Axes.boxplot` would make seven artists for each."""
    boxes, fills, outliers = [], [], []
    lines: list[Line] = []
    for y, values in enumerate(scores):
        if np.isnan(values).all():
            continue
        (box,) = boxplot_stats(values[~np.isnan(values)])
        low, high, median = box["q1"], box["q3"], box["med"]
        boxes.append([(low, y - 0.3), (high, y - 0.3), (high, y + 0.3), (low, y + 0.3)])
        fills.append("#f6b98a" if best[y] else "#c4dbef")
        lines += [[(box["whislo"], y), (low, y)], [(high, y), (box["whishi"], y)]]
        lines.append([(median, y - 0.3), (median, y + 0.3)])
        outliers += [(x, y) for x in box["fliers"]]
    axes.add_collection(PolyCollection(boxes, facecolors=fills, edgecolors=FAINT, linewidths=0.6))
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=0.8))
    axes.plot(*np.reshape(outliers, (-1, 2)).T, ".", color=FAINT, markersize=3)


def critical_difference(ranking: Ranking, score: str, within: str, members: dict[str, str]) -> Chart:
    """The diagram of Demšar (2006): methods along their mean rank, joined where the test cannot tell them apart."""
    ranks, reach = ranking.by_family, ranking.critical_difference
    names = [f"{short(members[str(method)], 44)} ({rank:.2f})" for method, rank in ranks.items()]
    groups = joined(ranks.to_numpy(), reach if ranking.p < LEVEL else np.inf)
    count, half, top = len(ranks), (len(ranks) + 1) // 2, 0.5 * len(groups) + 0.9
    margin, depth = text_width(names) + 0.3, top + half
    sheet = Sheet(1, 1, (max(WIDTH - 2 * margin, 2), 0.22 * (depth + 2)), left=margin, right=margin, below=0.05)
    (axes,) = sheet.panels
    axes.set(xlim=(1, count), ylim=(depth - 0.5, -1.5))
    axes.set_axis_off()
    lines: list[Line] = [[(1, 0), (count, 0)]]
    for tick in range(1, count + 1, 1 + count // 20):
        lines.append([(tick, 0), (tick, -0.25)])
        axes.text(tick, -0.4, str(tick), ha="center", va="bottom")
    for index, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        edge, y, side = (1, top + index, "right") if index < half else (count, top + count - 1 - index, "left")
        lines.append([(rank, 0), (rank, y), (edge, y)])
        axes.annotate(name, (edge, y), (-5 if index < half else 5, 0), textcoords="offset points", ha=side, va="center")
    axes.add_collection(LineCollection(lines, colors="#56616b", linewidths=0.8, clip_on=False), autolim=False)
    for index, (first, last) in enumerate(groups):
        y = 0.5 * (index + 1)
        axes.plot(ranks.iloc[[first, last]], [y, y], color=COLORS[0], linewidth=3, marker="o", ms=2, clip_on=False)
    axes.plot([1, 1 + reach], [-1.7, -1.7], color=INK, marker="|", linewidth=1, clip_on=False)
    axes.text(1 + reach / 2, -1.9, f"CD = {reach:.2f}", ha="center", va="bottom")
    caption = (
        f"Mean rank in {SCORE_NAMES[score]} within {within}, a family counted once; 1 is best. A bar joins methods "
        f"that cannot be told apart at the {LEVEL} level (Friedman's test, p = {ranking.p:.2g}, then Nemenyi's "
        "critical difference)."
    )
    return Chart(f"critical_difference_{score}", caption, sheet.figure)


def joined(ranks: np.ndarray, reach: float) -> list[tuple[int, int]]:
    """The first and last index of each longest run of sorted ranks that lie within `reach` of each other."""
    firsts: dict[int, int] = {}
    for first, last in enumerate(np.searchsorted(ranks, ranks + reach, side="right") - 1):
        firsts.setdefault(int(last), first)
    return [(first, last) for last, first in firsts.items() if first < last]


def curves(predictions: dict[str, list[Predictions]], colors: list[int]) -> Chart:
    """ROC, precision-recall and, where there are probabilities, calibration curves of some methods."""
    calibrations = [calibration(tables) for tables in predictions.values()]
    calibrated = any(len(stated) for stated, _ in calibrations)
    keys = [short(method, 60) for method in predictions]
    sheet = Sheet(3 if calibrated else 2, 3, (2.4, 2.3), keys=keys)
    words = [
        ("ROC", "False-positive rate", "Recall"),
        ("Precision-recall", "Recall", "Precision"),
        ("Calibration", "Stated probability", "True share"),
    ]
    for axes, (title, x, y) in zip(sheet.panels, words, strict=False):
        sheet.label(axes, title, x, y)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    for axes in sheet.panels[::2]:
        axes.plot([0, 1], [0, 1], ":", color=FAINT, linewidth=1)
    handles = []
    for index, (tables, points) in enumerate(zip(predictions.values(), calibrations, strict=True)):
        roc, precision = mean_curves(tables)
        style: dict[str, Any] = {"color": color(colors[index]), "zorder": 3 - index / 100}
        handles += sheet.panels[0].plot([0, *STEPS], [0, *roc], **style)
        sheet.panels[1].plot(STEPS, precision, **style)
        if calibrated:
            sheet.panels[2].plot(*points, marker="o", markersize=3, **style)
    sheet.legend(handles)
    caption = "ROC and precision-recall curves, which try every threshold, averaged over the test folds"
    caption += (
        "." if next(iter(predictions.values()))[0].positive is not None else " and over each class against the rest."
    )
    if calibrated:
        caption += " Calibration pools the test rows: on the dotted line, a probability means what it says."
    return Chart("curves", caption, sheet.figure)


def confusion_matrix(method: str, counts: np.ndarray, classes: list[str]) -> Chart:
    """One method's confusion matrix, shaded by the share of each true class."""
    names = [short(name, 16) for name in classes]
    side, margin = max(2.4, 0.45 * len(names)), text_width(names) + 0.5
    upright = text_width(names) < side / len(names)
    sheet = Sheet(1, 1, (side, side), left=margin, below=0.55 if upright else margin)
    (axes,) = sheet.panels
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    axes.set(title=short(method, 34), xlabel="Predicted", ylabel="True")
    axes.set_xticks(range(len(names)), names, rotation=0 if upright else 90)
    axes.set_yticks(range(len(names)), names)
    for y, x in np.argwhere(counts):
        axes.text(x, y, f"{counts[y, x]:,}", ha="center", va="center", color="white" if shares[y, x] > 0.6 else INK)
    return Chart("confusion", "Confusion matrix.", sheet.figure)
