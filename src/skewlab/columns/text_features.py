"""Features of free text, from its words and characters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from skewlab.columns.encoder import Supervision
from skewlab.columns.linear import LinearScore
from skewlab.data.partition import sample_of_each_class
from skewlab.data.rows import Rows
from skewlab.numerics.ngrams import BUCKETS, count_ngrams

MAX_NGRAMS = 100_000  # of words, and again of characters
MAX_TRAINING_ROWS = 50_000
CHUNK = 10_000  # texts at a time
C = 10.0
TYPICAL_TEXT = -2  # stands for the text of a made-up row, since a model keeps no real ones


@dataclass
class TfIdf:
    """TF-IDF of a column's word and character n-grams. It keeps their hashes, and no text.

    Attributes
    ----------
    column
        Its position.
    buckets, idf
        For words and for characters: the hashes that two training texts or more have, and their weights.
    longest
        How many characters of a text it reads; None is all.
    """

    column: int
    buckets: list[np.ndarray]
    idf: list[np.ndarray]
    longest: int | None = None

    @classmethod
    def fit(cls, rows: Rows, column: int) -> "TfIdf":
        """Learn the vocabulary."""
        texts = _distinct_texts(rows, column)[1]
        frequencies = np.zeros((2, BUCKETS))
        for start in range(0, len(texts), CHUNK):
            for frequency, counts in zip(frequencies, count_ngrams(texts[start : start + CHUNK]), strict=True):
                frequency += np.bincount(counts.indices, minlength=BUCKETS)
        buckets, idf = [], []
        for frequency in frequencies:
            shared = np.flatnonzero(frequency > 1)
            buckets.append(np.sort(shared[np.argsort(-frequency[shared], kind="stable")[:MAX_NGRAMS]]).astype(np.int32))
            idf.append(1 + np.log((1 + len(texts)) / (1 + frequency[buckets[-1]]), dtype=np.float32))
        return cls(column, buckets, idf)

    def transform(self, rows: Rows) -> sparse.csr_array:
        """Rows by n-grams, and last a column that marks the rows without text."""
        index, texts = _distinct_texts(rows, self.column)
        chunks = [
            sparse.hstack(list(self._blocks(texts[at : at + CHUNK])), "csr") for at in range(0, len(texts), CHUNK)
        ]
        return sparse.vstack(chunks, "csr")[index]

    def _blocks(self, texts: np.ndarray) -> Iterator[sparse.csr_array]:
        read = [text[: self.longest] for text in texts]
        for counts, buckets, idf in zip(count_ngrams(read), self.buckets, self.idf, strict=True):
            block = counts[:, buckets]
            block.data = (1 + np.log(block.data)) * idf[block.indices]
            block.data /= np.sqrt((block**2).sum(1)).repeat(np.diff(block.indptr))
            yield block
        yield sparse.csr_array((texts == "")[:, None].astype(np.float32))


@dataclass
class TextScore:
    """What a logistic regression on a text's n-grams says of each class, and the text's length.

    `typical` holds the mean features of the training rows, which are those of `TYPICAL_TEXT`.
    """

    tf_idf: TfIdf
    score: LinearScore
    typical: np.ndarray

    @property
    def columns(self) -> list[int]:
        """The position of the text."""
        return [self.tf_idf.column]

    @classmethod
    def fit_transform(cls, rows: Rows, column: int, supervision: Supervision) -> tuple["TextScore", np.ndarray]:
        """The encoder, and the features of the training rows, each from a regression on the other folds."""
        sample = sample_of_each_class(supervision.labels, MAX_TRAINING_ROWS)
        tf_idf, folds = TfIdf.fit(rows[sample], column), supervision.folds()
        ngrams, scores = tf_idf.transform(rows[sample]), {}
        for fold in range(max(folds.max(), 0) + 1):
            train = folds[sample] != fold
            weights = None if supervision.weights is None else supervision.weights[sample][train]
            scores[fold] = LinearScore.fit(ngrams[train], supervision.labels[sample][train], weights, C)
        score = LinearScore.mean(list(scores.values()))
        features = np.empty((len(rows), 2 if len(score.bias) == 2 else len(score.bias) + 1))
        for fold in np.unique(folds):
            features[folds == fold] = _features(tf_idf, scores.get(fold, score), rows[folds == fold])
        return cls(tf_idf, score, features.mean(0)), features

    def transform(self, rows: Rows) -> np.ndarray:
        """Rows by features: the logit of each class (of two, the second), and the log of the length."""
        features = _features(self.tf_idf, self.score, rows)
        features[rows.values[:, self.tf_idf.column] == TYPICAL_TEXT] = self.typical
        return features


def _features(tf_idf: TfIdf, score: LinearScore, rows: Rows) -> np.ndarray:
    chunks = (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK))
    logits = np.vstack([score.logits(tf_idf.transform(chunk)) for chunk in chunks])
    index, texts = _distinct_texts(rows, tf_idf.column)
    lengths = np.log1p([len(text) for text in texts])[index]
    return np.column_stack([logits[:, 1:] if logits.shape[1] == 2 else logits, lengths])


def _distinct_texts(rows: Rows, column: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's position among the texts that these rows hold, and those texts. A missing one is empty."""
    if column not in rows.texts:  # made-up rows have none
        return np.zeros(len(rows), int), np.array([""], dtype=object)
    index, held = pd.factorize(np.nan_to_num(rows.values[:, column], nan=-1).astype(int))
    texts = np.full(len(held), "", dtype=object)
    texts[held >= 0] = rows.texts[column][held[held >= 0]]
    return index, texts
