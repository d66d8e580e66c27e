"""`skewlab predict`."""

import math
from argparse import Namespace
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from skewlab.cli.file_output import free_name, separator_for, table_output
from skewlab.cli.terminal import say
from skewlab.composing.overrides import reading_options
from skewlab.data.errors import Refusal
from skewlab.data.words import count, plain_number
from skewlab.files.writing import append_csv
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.contributions import reasons
from skewlab.pipeline.decision import ranks
from skewlab.pipeline.file_scoring import FileScorer
from skewlab.pipeline.thresholds import decide, thresholds_at
from skewlab.storage.saving import load


def execute(arguments: Namespace) -> int:
    """Write each row of a file with its decision and probability, a chunk at a time."""
    options, pipeline = reading_options(arguments.overrides, "predict"), load(arguments.model)
    positive, threshold = pipeline.positive_ or 0, arguments.threshold
    follows_rule = threshold is None and not arguments.top
    if pipeline.positive_ is None and not follows_rule:
        raise Refusal("--threshold and --top need a model of two classes. Train one with dataset.positive.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise Refusal(f"--threshold is a probability, which {threshold} is not. Give a number from 0 to 1.")
    if arguments.reasons is not None and arguments.reasons < 1:
        raise Refusal(f"--reasons cannot be {arguments.reasons}. Give the number of columns to name, such as 3.")
    needs_costs = follows_rule and pipeline.rule.has_row_thresholds
    is_ranked = arguments.top or (follows_rule and pipeline.rule.share)
    scorer = FileScorer(pipeline, arguments.file, options, needs_costs)
    counts, expected_hits = np.zeros(len(pipeline.classes_), int), 0.0
    with table_output(arguments.output, arguments.file, "predictions") as file:
        if is_ranked:  # every row's probability is needed before the first can be written
            everyone, chosen, ranking = _rank(scorer, arguments.top)
        for cells, typed in scorer.chunks():
            answers = {}
            probabilities = everyone[cells.index] if is_ranked else scorer.score(typed)[1]
            if is_ranked:
                decided, answers = chosen[cells.index], {name: ranking[name][cells.index] for name in ranking}
            elif threshold is not None:
                decided = decide(probabilities, thresholds_at(threshold, positive), positive)
            else:
                decided = pipeline.apply_rule(probabilities, typed)
            answers = _answers(pipeline, decided, probabilities) | answers
            if arguments.reasons:
                answers |= reasons(pipeline, scorer.features(typed), arguments.reasons)
            named = {free_name(name, list(cells.columns)): values for name, values in answers.items()}
            table = pd.concat([cells, pd.DataFrame(named, index=cells.index)], axis="columns")
            append_csv(file, table, not counts.any(), separator_for(arguments.output))
            counts += np.bincount(decided, minlength=len(counts))
            expected_hits += probabilities[decided == positive, positive].sum()
    for note in [*cells.attrs["notes"], *scorer.watch.notes()]:
        say(note, stderr=True)
    for warning in scorer.watch.warnings(pipeline.classes_, pipeline.positive_):
        say(f"Warning: {warning}", "yellow", stderr=True)
    say(_summary(arguments, pipeline, counts, expected_hits), stderr=arguments.output is None)
    return 0


def _rank(scorer: FileScorer, top: str | None) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """All rows' probabilities, their classes under `--top` or else the rule, and the columns of the ranking."""
    count_of, positive = _top_count(top) if top else None, scorer.pipeline.positive_ or 0
    probabilities = np.vstack([scorer.score(typed)[1] for _, typed in scorer.chunks()])
    probability = probabilities[:, positive]
    if count_of:
        flagged = ranks(probability, np.arange(len(probability))) <= count_of(len(probability))
    else:
        flagged = scorer.pipeline.apply_rule(probabilities) == positive
    tied = probability == probability[flagged].min(initial=1)
    if (tied & flagged).any() and (tied & ~flagged).any():
        which = "the first of them are flagged" if top else "the flags among them go by lot"
        say(f"{tied.sum():,} rows tie at the cut of the top, and {which}.", stderr=True)
    rank = ranks(probability, ~flagged)
    hits_so_far = np.sort(probability)[::-1].cumsum().round(2)
    return (
        probabilities,
        np.where(flagged, positive, 1 - positive),
        {"rank": rank, "expected_hits": hits_so_far[rank - 1]},
    )


def _top_count(text: str) -> Callable[[int], int]:
    """From the number of rows to how many `--top` flags."""
    try:
        number = Fraction(text.removesuffix("%"))
    except (ValueError, ZeroDivisionError):
        number = Fraction(0)
    share = number if number < 1 else None
    if text.endswith("%"):
        share = number / 100
    is_valid = number.denominator == 1 if share is None else 0 < share <= 1
    if not is_valid:
        raise Refusal(f'--top cannot be "{text}". Give a number of rows, such as 100, or a share, such as 5%.')
    return lambda rows: int(number) if share is None else math.ceil(share * rows)


def _answers(pipeline: SkewClassifier, decided: np.ndarray, probabilities: np.ndarray) -> dict[str, Any]:
    """Of two classes `probability` is the positive one's; of several, the predicted one's, and each class's follows."""
    answers: dict[str, Any] = {"predicted": pd.Categorical.from_codes(decided, pipeline.classes_)}
    if pipeline.positive_ is not None:
        answers["probability"] = probabilities[:, pipeline.positive_]
    else:
        answers["probability"] = probabilities[np.arange(len(probabilities)), decided]
        answers |= {
            f"probability_{name}": column for name, column in zip(pipeline.classes_, probabilities.T, strict=True)
        }
    return answers


def _summary(arguments: Namespace, pipeline: SkewClassifier, counts: np.ndarray, expected_hits: float) -> str:
    scored = f"Scored {count(int(counts.sum()), 'row')}" + (f" into {arguments.output}" if arguments.output else "")
    positive = pipeline.positive_
    if positive is None:
        return f"{scored}."
    if arguments.top:
        rule = f"the top {arguments.top}"
    elif arguments.threshold is not None:
        rule = f"probability at least {arguments.threshold:.3g}"
    elif pipeline.rule.has_row_thresholds:
        rule = f"each at its own threshold: {pipeline.rule.describe_costs()}"
    elif pipeline.rule.fills_share(counts.sum()):
        rule = pipeline.rule.describe()
    else:
        rule = f"probability at least {pipeline.threshold_:.3g}"
    hits = f" Expect about {plain_number(round(expected_hits, 1), 2)} hits among them." if counts[positive] else ""
    return f'{scored}, and flagged {counts[positive]:,} as "{pipeline.classes_[positive]}" ({rule}).{hits}'
