"""The classifiers: the training loop, the networks, the stock models and the ensembles."""

from skewlab.data.exports import lazy_exports

__getattr__, __dir__ = lazy_exports(__name__)
