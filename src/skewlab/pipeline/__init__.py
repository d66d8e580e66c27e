"""The one estimator that cleans, resamples, represents, trains and calibrates, and what is done with it."""

from skewlab.data.exports import lazy_exports

__getattr__, __dir__ = lazy_exports(__name__)
