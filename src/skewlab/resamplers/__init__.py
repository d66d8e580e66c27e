"""Ways to change the training rows, or how much each counts. One method a module."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
