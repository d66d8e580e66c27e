"""The one estimator that cleans, resamples, represents, trains and calibrates, and what is done with it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
