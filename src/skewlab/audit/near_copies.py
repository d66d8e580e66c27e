"""Find rows, and texts, that are far more alike than chance would make them."""

import math

import numpy as np
import pandas as pd
from scipy import sparse

from skewlab.columns.coding import LARGEST
from skewlab.data.partition import linked
from skewlab.numerics.ngrams import count_words

# Two rows are linked at a level if chance would put fewer than that many other rows so near.
LEVELS = (1e-6, 1e-4, 1e-3, 1e-2, 1e-1)
LOOSE_LEVELS = (*LEVELS, 0.2, 0.3, 0.5, 0.75, 1.0)  # for a table that is known to hold near copies
MAX_SHARE_OF_CLASS = 0.1  # a larger clump is a kind of case, not one case
MAX_DIMENSIONS = 48
PASSES = 3
DISTANCES_PER_PASS, DISTANCES_PER_TRIAL = 15_000_000, 10_000_000
SMALLEST_BLOCK = 256
MIN_ROWS = 50
TRIAL_ROWS = 20_000
MIN_JACCARD = 0.6
BANDS, HASHES_PER_BAND = 10, 3


def has_near_copies(features: pd.DataFrame, labels: np.ndarray) -> bool:
    """Whether, among a table's distinct rows, clearly more of some class have a very near one than chance explains."""
    points = _points(features)
    if len(points) < MIN_ROWS or points.shape[1] < 2:
        return False
    size = max(SMALLEST_BLOCK, DISTANCES_PER_TRIAL // len(points))
    blocks = nearby_blocks(points, size, np.random.default_rng(0), TRIAL_ROWS)
    left, right, level = np.hstack([_links(points, block, LEVELS) for block in blocks])
    totals = np.bincount(labels[np.concatenate(blocks)], minlength=labels.max() + 1)
    for index, by_chance in enumerate(LEVELS):
        rows = np.union1d(left[level <= index], right[level <= index])
        if (np.bincount(labels[rows], minlength=len(totals)) > (4 * by_chance + 0.03) * totals + 5).any():
            return True
    return False


def near_copies(features: pd.DataFrame, labels: np.ndarray, levels: tuple[float, ...]) -> np.ndarray:
    """A code for each of a table's distinct rows, which near copies share.

    Dates and texts play no part. A large table is searched in blocks of nearby rows, cut in several ways. Each clump
    is that of the loosest of the `levels` at which it is not too large.
    """
    points, rng = _points(features), np.random.default_rng(0)
    if len(points) < MIN_ROWS or points.shape[1] < 2:
        return np.arange(len(points))
    size = max(SMALLEST_BLOCK, DISTANCES_PER_PASS // len(points))
    passes = PASSES if len(points) > size else 1
    blocks = [block for _ in range(passes) for block in nearby_blocks(points, size, rng)]
    left, right, level = np.hstack([_links(points, block, levels) for block in blocks])
    largest = (MAX_SHARE_OF_CLASS * np.bincount(labels)).clip(2)
    codes = np.arange(len(points))
    for index in range(len(levels)):
        clumps = linked(left[level <= index], right[level <= index], len(points))
        cells = pd.factorize(clumps * len(largest) + labels)[0]
        too_large = np.bincount(clumps, np.bincount(cells)[cells] > largest[labels]) > 0
        codes = np.where(too_large[clumps], codes, clumps + (index + 1) * len(points))
    return pd.factorize(codes)[0]


def _points(features: pd.DataFrame) -> np.ndarray:
    """Numbers in standard deviations, and a random point for each category; projected at random if they are many."""
    rng, columns = np.random.default_rng(0), []
    for _, column in features.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            positions = rng.normal(size=(2, len(column.cat.categories) + 1)).astype(np.float32) / math.sqrt(2)
            columns += list(positions[:, column.cat.codes.to_numpy()])
        elif column.dtype.kind == "f":
            values = column.to_numpy().clip(-LARGEST, LARGEST)
            is_known = np.abs(values) < LARGEST
            known = values[is_known]
            if len(known) and (spread := known.std()) > 0:
                columns.append(np.where(is_known, (values - known.mean()) / spread, 0).astype(np.float32))
    points = np.array(columns, np.float32).reshape(len(columns), len(features)).T
    if len(columns) > MAX_DIMENSIONS:
        return points @ rng.normal(size=(len(columns), MAX_DIMENSIONS)).astype(np.float32)
    return np.ascontiguousarray(points)


def nearby_blocks(
    points: np.ndarray, size: int, rng: np.random.Generator, max_rows: float = math.inf
) -> list[np.ndarray]:
    """Halve the rows along random directions until no part has more than `size`. Keep parts up to `max_rows`."""
    blocks = [np.arange(len(points))]
    while len(blocks[0]) > size:
        along = points @ np.asarray(rng.normal(size=points.shape[1]), np.float32)
        ordered = [block[np.argpartition(along[block], (len(block) + 1) // 2)] for block in blocks]
        blocks = [half for block in ordered for half in np.array_split(block, 2)]
        if len(blocks) > 16 and sum(map(len, blocks)) > max_rows:
            blocks = [blocks[index] for index in rng.permutation(len(blocks))[::2]]
    return blocks


def _links(points: np.ndarray, block: np.ndarray, levels: tuple[float, ...]) -> np.ndarray:
    """Three rows: the indices of each near pair in a block, and the first of the `levels` at which it is linked.

    The number of rows within a distance grows as a power of that distance. The power is measured between the k-th
    and the 3k-th neighbour, too far out for copies to matter, and is carried inwards.
    """
    own = points[block] - points[block].mean(axis=0)
    lengths = np.square(own).sum(axis=1)
    squared = own @ (-2 * own.T)
    squared += lengths
    squared += lengths[:, None]
    stride = math.ceil(len(block) / 400)
    k = min(len(block) // 10, 200) // stride
    near, far = np.sort(squared[:, ::stride])[:, [k, 3 * k]].T.clip(1e-12)
    power = math.log(3) / max(float(np.median(np.log(far / near))), 0.05)
    limits = (np.array(levels) / (k * stride)) ** (1 / power)
    left, right = np.divmod(np.flatnonzero(squared < (limits[-1] * near).astype(np.float32)[:, None]), len(block))
    level = np.searchsorted(limits, squared[left, right] / np.minimum(near[left], near[right]))
    wanted = (left < right) & (level < len(levels))
    return np.array([block[left[wanted]], block[right[wanted]], level[wanted]])


def word_matrix(texts: pd.Series | pd.Index) -> sparse.csr_array:
    """Which words and word pairs each text has, with a column for each that occurs."""
    counts = count_words(texts.to_numpy())
    columns, found = pd.factorize(counts.indices)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, counts.indptr), (len(texts), len(found) + 1))


def similar_texts(column: pd.Series) -> np.ndarray:
    """A code for each text, shared by those with most of their words and word pairs in common; -1 if it is missing.

    Pairs to compare are found by MinHash (Broder, 1997), so the time grows only with the number of texts.
    """
    codes, texts = pd.factorize(column)
    if not len(texts):
        return codes
    words, rng = word_matrix(texts), np.random.default_rng(0)
    lengths = np.diff(words.indptr)
    filled, pairs = np.flatnonzero(lengths), []
    for _ in range(BANDS):
        signature = np.zeros(len(filled), np.uint64)
        for hashes in rng.integers(2**32, size=(HASHES_PER_BAND, words.shape[1]), dtype=np.uint32):
            signature = signature * np.uint64(2**21 + 1) + np.minimum.reduceat(
                hashes[words.indices], words.indptr[filled]
            )
        order = np.argsort(signature, kind="stable")
        equal = np.flatnonzero(np.diff(signature[order]) == 0)
        pairs.append(filled[order[equal]] * len(texts) + filled[order[equal + 1]])
    left, right = np.divmod(np.unique(np.concatenate(pairs)), len(texts))
    shared = (words[left] * words[right]).sum(axis=1)
    similar = shared >= MIN_JACCARD * (lengths[left] + lengths[right] - shared)
    clumps = linked(left[similar], right[similar], len(texts))
    # Texts written from a template chain into one clump, and are not copies.
    is_template = np.bincount(clumps)[clumps] > max(50, len(texts) / 100)
    clumps = np.where(is_template, len(texts) + np.arange(len(texts)), clumps)
    return np.where(codes < 0, -1, clumps[codes])
