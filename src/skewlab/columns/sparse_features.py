"""The wide, sparse features on which a linear model can compete with trees."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from skewlab.columns.code_features import Code, find_keys, row_keys
from skewlab.columns.date_features import Calendar, DaysBetween
from skewlab.columns.features import Features
from skewlab.columns.text_features import TextScore, TfIdf
from skewlab.data.rows import Rows

KNOTS = 5
TEXT_SCALE = 4.0  # an n-gram's TF-IDF is far below 1, and the penalty is the same for every feature


@dataclass
class Spline:
    """A curve in one feature that is straight between its quantiles, and a mark for a missing value.

    Attributes
    ----------
    feature
        Its position among the encoded features.
    quantiles
        The feature's distinct percentiles, which put it on a scale of ranks from 0 to 1.
    """

    feature: int
    quantiles: np.ndarray
    ranks: np.ndarray

    @classmethod
    def fit(cls, encoded: Rows, feature: int) -> "Spline":
        """Learn the quantiles."""
        values = encoded.values[:, feature]
        known = np.sort(values[np.isfinite(values)])
        if not len(known):
            return cls(feature, np.zeros(1), np.zeros(1))
        quantiles = np.unique(known[np.linspace(0, len(known) - 1, 101).astype(int)])
        ranks = (np.searchsorted(known, quantiles) + np.searchsorted(known, quantiles, "right")) / 2
        return cls(feature, quantiles, (ranks - ranks[0]) / max(np.ptp(ranks), 1))

    def transform(self, encoded: Rows) -> np.ndarray:
        """Rows by the rank, the hat function of each knot, and the mark."""
        ranks = np.interp(encoded.values[:, self.feature], self.quantiles, self.ranks)
        missing = np.isnan(encoded.values[:, self.feature])
        knots = min(KNOTS, len(self.quantiles)) if len(self.quantiles) > 2 else 0
        hats = (1 - np.abs(ranks[:, None] * (knots - 1) - np.arange(knots))).clip(0)
        block = np.column_stack([2 * ranks, 0.5 * hats, missing]).astype(np.float32)
        block[missing, :-1] = np.r_[1, np.zeros(knots)]
        return block


@dataclass
class OneHot:
    """A mark for each value of a column, or of a pair of columns. Among very many, one that occurs once gets none."""

    columns: list[int]
    keys: np.ndarray

    @classmethod
    def fit(cls, rows: Rows, columns: list[int]) -> "OneHot":
        """Learn the values."""
        keys, counts = np.unique(row_keys(rows.values, columns), return_counts=True)
        return cls(columns, keys[counts > (len(keys) > 100_000)])

    def transform(self, rows: Rows) -> sparse.csr_array:
        """Rows by values."""
        found = find_keys(self.keys, row_keys(rows.values, self.columns))
        known = found >= 0
        parts = (
            np.ones(known.sum(), np.float32),
            found[known].astype(np.int32),
            np.r_[0, known.cumsum()].astype(np.int32),
        )
        return sparse.csr_array(parts, shape=(len(rows), len(self.keys)))


@dataclass
class SparseFeatures:
    """Splines of the numbers and dates, one-hot categories and codes, and the n-grams of free text."""

    splines: list[Spline]
    one_hots: list[OneHot]
    texts: list[TfIdf]

    @classmethod
    def fit(cls, rows: Rows, encoded: Rows, features: Features) -> "SparseFeatures":
        """Learn from the user's columns of some training rows, and from what `features` made of those."""
        is_plain = [not rows.levels[column] for column in features.kept]
        for encoder, width in zip(features.encoders, features.widths, strict=True):
            is_plain += [isinstance(encoder, Calendar | DaysBetween)] * width
        codes = [encoder for encoder in features.encoders if isinstance(encoder, Code)]
        coded = [[int(column)] for column in np.flatnonzero(rows.levels)]
        coded += [code.columns for code in codes if code.columns not in coded]
        blank = [[column] for column in features.blanked]
        return cls(
            [Spline.fit(encoded, int(feature)) for feature in np.flatnonzero(is_plain)],
            [OneHot.fit(rows, columns) for columns in coded if columns not in blank],
            [encoder.tf_idf for encoder in features.encoders if isinstance(encoder, TextScore)],
        )

    def blocks(self, rows: Rows, encoded: Rows) -> list[sparse.csr_array]:
        """Rows by features, for each spline, one-hot code and text in turn."""
        return [
            *(sparse.csr_array(spline.transform(encoded)) for spline in self.splines),
            *(one_hot.transform(rows) for one_hot in self.one_hots),
            *(TEXT_SCALE * tf_idf.transform(rows) for tf_idf in self.texts),
        ]

    def transform(self, rows: Rows, encoded: Rows) -> sparse.csr_array:
        """Rows by features."""
        return sparse.hstack(self.blocks(rows, encoded), "csr")

    def sources(self, features: Features) -> list[list[int]]:
        """For each block, the positions of the user's columns that it is made of."""
        of_features = features.sources()
        return [
            *(of_features[spline.feature] for spline in self.splines),
            *(one_hot.columns for one_hot in self.one_hots),
            *([tf_idf.column] for tf_idf in self.texts),
        ]
