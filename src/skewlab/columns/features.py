"""From the user's columns to the features that a resampler and a model see."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from skewlab.columns.code_features import MIN_VALUES, Code, find_codes, points_backwards
from skewlab.columns.date_features import date_encoders, date_span
from skewlab.columns.encoder import FeatureEncoder, Supervision
from skewlab.columns.text_features import TextScore
from skewlab.columns.unknown_values import StandIns
from skewlab.data.rows import Rows


@dataclass
class Features:
    """The columns that a model can use as they are, followed by what the encoders make of dates, codes and text.

    Attributes
    ----------
    kept
        The positions of the columns that stay: all but free text and categories with very many values.
    spans
        For each column of dates, its `date_span` in training. New rows are always later, so a moment beyond
        them counts as the nearest, and no model carries a trend on for ever.
    stand_ins
        For unknown values in the columns that stay.
    encoders, widths
        The fitted encoders, and how many features each makes.
    """

    kept: list[int]
    spans: dict[int, list[float]]
    stand_ins: StandIns
    encoders: list[FeatureEncoder] = field(default_factory=list)
    widths: list[int] = field(default_factory=list)

    @classmethod
    def fit_transform(cls, rows: Rows, supervision: Supervision, derive: bool = True) -> tuple["Features", Rows]:
        """Learn from real training rows, and give their features, in none of which a row sees its own label.

        Without `derive` only free text is encoded: a date is one number, and a code a number or a category.
        """
        dates = list(rows.dates)
        fitted: list[tuple[FeatureEncoder, np.ndarray]] = []
        codes = []
        if derive:
            codes = find_codes(rows, supervision.labels, dates, supervision.groups())
            fitted += [(encoder, encoder.transform(rows)) for encoder in date_encoders(rows, dates, supervision)]
            fitted += [Code.fit_transform(rows, columns, supervision) for columns in codes]
        fitted += [TextScore.fit_transform(rows, column, supervision) for column in rows.texts]
        misleading = _misleading_columns(rows, supervision, fitted, derive)
        fitted = [(encoder, block) for encoder, block in fitted if not set(encoder.columns) & set(misleading)]
        fitted += [(blank, blank.transform(rows)) for blank in map(Code.blank, misleading)]
        replaced = {*rows.texts, *misleading, *(code[0] for code in codes if len(code) == 1 and rows.levels[code[0]])}
        kept = [column for column in range(len(rows.levels)) if column not in replaced]
        features = cls(
            kept=kept,
            stand_ins=StandIns.fit(rows, supervision.weights, kept),
            spans={at: date_span(rows.values[:, at], supervision if derive else None) for at in dates},
            encoders=[encoder for encoder, _ in fitted],
            widths=[block.shape[1] for _, block in fitted],
        )
        return features, features._assemble(rows, [block for _, block in fitted])

    @property
    def blanked(self) -> list[int]:
        """The positions of the columns that nothing is learned from, because their encodings point backwards."""
        return [one.columns[0] for one in self.encoders if isinstance(one, Code) and not len(one.keys)]

    def transform(self, rows: Rows) -> Rows:
        """The features of new rows."""
        return self._assemble(rows, [encoder.transform(rows) for encoder in self.encoders])

    def sources(self) -> list[list[int]]:
        """For each feature, the positions of the user's columns that it is made of."""
        derived = zip(self.encoders, self.widths, strict=True)
        return [[at] for at in self.kept] + [encoder.columns for encoder, width in derived for _ in range(width)]

    def _assemble(self, rows: Rows, blocks: list[np.ndarray]) -> Rows:
        if not blocks and not self.spans:
            return rows
        values = np.hstack([rows.values[:, self.kept], *blocks])
        for position, column in enumerate(self.kept):
            if column in self.spans:
                first, last = self.spans[column]
                values[:, position] = values[:, position].clip(first, last)
        return Rows(values, np.pad(rows.levels[self.kept], (0, sum(self.widths))))


def _misleading_columns(
    rows: Rows, supervision: Supervision, fitted: list[tuple[FeatureEncoder, np.ndarray]], derive: bool
) -> list[int]:
    """The texts, and the categories with many values, whose encoding points backwards."""
    blocks = {encoder.columns[0]: block for encoder, block in fitted if len(encoder.columns) == 1}
    for column in map(int, np.flatnonzero(rows.levels >= MIN_VALUES)):
        if derive and column not in blocks:  # a model's own categories would mislead it too
            blocks[column] = Code.fit_transform(rows, [column], supervision)[1]
    names = [column for column in blocks if rows.levels[column] or column in rows.texts]
    return [column for column in names if points_backwards(blocks[column], supervision)]


def sum_by_source(terms: np.ndarray, sources: list[list[int]], width: int) -> np.ndarray:
    """Add up the last axis into `width` columns. A term with several `sources` is shared equally among them."""
    counts = np.array([len(columns) for columns in sources])
    shares = (np.repeat(1 / counts, counts), np.concatenate(sources), np.r_[0, counts.cumsum()])
    summed = terms.reshape(-1, len(sources)) @ sparse.csr_array(shares, shape=(len(sources), width))
    return np.reshape(summed, (*terms.shape[:-1], width))
