"""What flagging more or fewer rows would give. Each figure is narrow enough to be read on a phone."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from skewlab.evaluation.outcomes import TotalCosts
from skewlab.report.canvas import COLORS, FAINT, Chart, Sheet
from skewlab.report.decision import DecisionReport

POINTS = 300
SIZE = (2.9, 2.1)


@dataclass
class Curve:
    """A result against how much is flagged, with the point at which the rule stands."""

    flagged: np.ndarray
    result: np.ndarray
    rule: tuple[float, float]


def decision_charts(report: DecisionReport) -> list[Chart]:
    """The gains chart, and the cost or else the hits against the number flagged. None for several classes."""
    outcomes = report.outcomes
    if not report.has_two_classes or not outcomes.is_case.any():
        return []
    flagged, hits = outcomes.hits_curve()
    at_rule = outcomes.count(outcomes.flagged), outcomes.count(outcomes.flagged & outcomes.is_case)
    note = f"The line tries every threshold, and the dot is the rule. {report.threshold_note()}"
    gains = Curve(flagged / flagged[-1], hits / hits[-1], (at_rule[0] / flagged[-1], at_rule[1] / hits[-1]))
    sheet, axes = _draw(gains, "Gains", "Share of the rows flagged", "Share of the cases caught")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    charts = [Chart("gains", f"The cases caught when the likeliest rows are flagged first. {note}", sheet.figure)]
    costs = outcomes.total_costs()
    if costs:
        return [*charts, _cost_chart(Curve(*outcomes.cost_curve(), (at_rule[0], costs.rule)), costs, note)]
    # The gains chart has the whole range. This one looks closely at as many rows as anyone would act on.
    reach = min(flagged[-1], 2 * max(at_rule[0], hits[-1]))
    sheet, axes = _draw(Curve(flagged, hits, at_rule), "Hits", "Rows flagged", "Cases among them", reach)
    axes.set_ylim(0, 1.05 * max(np.interp(reach, flagged, hits), at_rule[1], 1))
    return [*charts, Chart("hits", f"The cases to expect for a number of rows acted on. {note}", sheet.figure)]


def _cost_chart(curve: Curve, costs: TotalCosts, note: str) -> Chart:
    sheet, axes = _draw(curve, "Cost", "Rows flagged", "Total cost")
    axes.set_ylim(0, 1.15 * max(*costs, curve.result.max()) or 1)
    for x, cost, name, side in [
        (0, costs.nobody, "nobody", "left"),
        (curve.flagged[-1], costs.everybody, "everybody", "right"),
    ]:
        axes.annotate(name, (x, cost), (3 if side == "left" else 0, 5), textcoords="offset points", ha=side)
    return Chart(
        "cost", f"The cost of all misses and false alarms, from flagging nobody to everybody. {note}", sheet.figure
    )


def _draw(curve: Curve, title: str, x: str, y: str, reach: float | None = None) -> tuple[Sheet, Axes]:
    sheet = Sheet(1, 1, SIZE, left=0.85, keys=["The model", "Chance", "The rule"])
    (axes,) = sheet.panels
    sheet.label(axes, title, x, y)
    axes.yaxis.set_label_coords(-0.68 / SIZE[0], 0.5)
    steps = np.linspace(0, reach or curve.flagged[-1], POINTS)
    handles = axes.plot(steps, np.interp(steps, curve.flagged, curve.result), color=COLORS[0])
    handles += axes.plot(curve.flagged[[0, -1]], curve.result[[0, -1]], "--", color=FAINT, linewidth=1)
    handles += axes.plot(*curve.rule, "o", color=COLORS[1], clip_on=False)
    axes.set_xlim(0, steps[-1])
    axes.set_ylim(bottom=0)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    sheet.legend(handles)
    return sheet, axes
