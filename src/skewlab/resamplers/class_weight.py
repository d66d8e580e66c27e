"""Cost-sensitive learning."""

import numpy as np

from skewlab.resamplers.balancer import Balancer


class ClassWeight(Balancer):
    """Keep the rows, and make an error cost in inverse proportion to the size of its class.

    A model that takes no weights applies the costs to its probabilities.

    Examples
    --------
    >>> import numpy as np
    >>> ClassWeight().costs(np.array([8, 2])).tolist()
    [0.625, 2.5]
    """

    def costs(self, counts: np.ndarray) -> np.ndarray:
        return counts.sum() / (len(counts) * counts)
