"""Share a number of rows among groups."""

import numpy as np


def quotas(total: int, weights: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whole numbers in proportion to the weights that add up to `total`, which is at most the sum of the sizes.

    What a group is too small to take passes to the others, and the largest remainders are rounded up.
    """
    shares, is_open = sizes.astype(float), sizes > 0
    while is_open.any():
        open_weights = weights[is_open] if weights[is_open].sum() > 0 else sizes[is_open]
        shares[is_open] = (total - sizes[~is_open].sum()) * open_weights / open_weights.sum()
        full = shares > sizes
        if not full.any():
            break
        shares[full], is_open = sizes[full], is_open & ~full
    whole = shares.astype(int)
    whole[np.argsort(whole - shares, kind="stable")[: total - whole.sum()]] += 1
    return whole
