"""The classifiers: the training loop, the networks, the stock models and the ensembles."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
