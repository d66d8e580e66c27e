"""No resampling."""

from skewlab.resamplers.balancer import Balancer


class NoResampling(Balancer):
    """Train on the rows as they are: with a moved threshold, the baseline that every resampler has to beat."""
