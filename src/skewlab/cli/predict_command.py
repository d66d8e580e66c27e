"""`skewlab predict`."""

import math
from argparse import Namespace
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from skewlab.cli.file_output import free_name, separator_for, table_output
from skewlab.cli.overrides import read_overrides
from skewlab.cli.terminal import say
from skewlab.columns.scoring_input import read_for_scoring
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.writing import append_csv
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.drift import DriftWatch
from skewlab.pipeline.saving import load
from skewlab.pipeline.thresholds import decide, thresholds_at
from skewlab.report.wording import count

READING = ("sheet", "header", "skip", "separator", "decimal", "date_order", "missing")


def execute(arguments: Namespace) -> int:
    """Write each row of a file with its decision and probability, a chunk at a time."""
    options, pipeline = _reading_options(arguments.overrides), load(arguments.model)
    positive, threshold = pipeline.positive_ or 0, arguments.threshold
    if pipeline.positive_ is None and (threshold is not None or arguments.top):
        raise Refusal("--threshold and --top need a model of two classes. Train one with dataset.positive.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise Refusal(f"--threshold is a probability, which {threshold} is not. Give a number from 0 to 1.")
    watch = DriftWatch(pipeline.profile_, pipeline.coder_, pipeline.decided_shares_)
    counts = np.zeros(len(pipeline.classes_), int)

    def chunks() -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        return read_for_scoring(arguments.file, pipeline.schema_, options)

    def score(features: pd.DataFrame) -> np.ndarray:
        probabilities = pipeline.probabilities(rows := pipeline.coder_.encode(features))
        watch.see(features, rows, pipeline.decide(probabilities))
        return probabilities

    with table_output(arguments.output, arguments.file, "predictions") as file:
        if arguments.top:  # the ranking needs every row's probability before the first can be written
            count_of = _top_count(arguments.top)
            everyone = np.vstack([score(features) for _, features in chunks()])
            chosen = np.full(len(everyone), 1 - positive)
            ranked = np.argsort(-everyone[:, positive], kind="stable")[: count_of(len(everyone))]
            chosen[ranked] = positive
            if (chosen[tied := everyone[:, positive] == everyone[ranked[-1], positive]] != positive).any():
                say(f"{tied.sum():,} rows tie at the cut of --top, and the first of them are flagged.", stderr=True)
        for cells, features in chunks():
            probabilities = everyone[cells.index] if arguments.top else score(features)
            if arguments.top:
                decided = chosen[cells.index]
            elif threshold is not None:
                decided = decide(probabilities, thresholds_at(threshold, positive), positive)
            else:
                decided = pipeline.decide(probabilities)
            table = _with_answers(cells, pipeline, decided, probabilities)
            append_csv(file, table, not counts.any(), separator_for(arguments.output))
            counts += np.bincount(decided, minlength=len(counts))
    for note in [*cells.attrs["notes"], *watch.notes()]:
        say(note, stderr=True)
    for warning in watch.warnings(pipeline.classes_, pipeline.positive_):
        say(f"Warning: {warning}", "yellow", stderr=True)
    say(_summary(arguments, pipeline, counts), stderr=arguments.output is None)
    return 0


def _reading_options(words: list[str]) -> dict[str, Any]:
    options = {key.removeprefix("dataset."): values[0] for key, values in read_overrides(words, sweep=False).items()}
    for key in options.keys() - READING:
        raise Refusal(
            f'predict has no key "{key}". {did_you_mean(f"dataset.{key}", [f"dataset.{one}" for one in READING])}'
        )
    return options


def _top_count(text: str) -> Callable[[int], int]:
    """From the number of rows to how many `--top` flags."""
    try:
        number = Fraction(text.removesuffix("%"))
    except (ValueError, ZeroDivisionError):
        number = Fraction(0)
    share = number / 100 if text.endswith("%") else number if number < 1 else None
    if number <= 0 or (number.denominator > 1 if share is None else share > 1):
        raise Refusal(f'--top cannot be "{text}". Give a number of rows, such as 100, or a share, such as 5%.')
    return lambda rows: int(number) if share is None else math.ceil(share * rows)


def _with_answers(
    cells: pd.DataFrame, pipeline: SkewClassifier, decided: np.ndarray, probabilities: np.ndarray
) -> pd.DataFrame:
    """Of two classes `probability` is the positive one's; of several, the predicted one's, and each class's follows."""
    answers: dict[str, Any] = {"predicted": pd.Categorical.from_codes(decided, pipeline.classes_)}
    if pipeline.positive_ is not None:
        answers["probability"] = probabilities[:, pipeline.positive_]
    else:
        answers["probability"] = probabilities[np.arange(len(probabilities)), decided]
        answers |= {
            f"probability_{name}": column for name, column in zip(pipeline.classes_, probabilities.T, strict=True)
        }
    named = {free_name(name, list(cells.columns)): values for name, values in answers.items()}
    return pd.concat([cells, pd.DataFrame(named, index=cells.index)], axis="columns")


def _summary(arguments: Namespace, pipeline: SkewClassifier, counts: np.ndarray) -> str:
    scored = f"Scored {count(int(counts.sum()), 'row')}" + (f" into {arguments.output}" if arguments.output else "")
    if (positive := pipeline.positive_) is None:
        return f"{scored}."
    threshold = pipeline.threshold_ if arguments.threshold is None else arguments.threshold
    rule = f"the top {arguments.top}" if arguments.top else f"probability at least {threshold:.3g}"
    return f'{scored}, and flagged {counts[positive]:,} as "{pipeline.classes_[positive]}" ({rule}).'
