"""Ways to turn rows into what a model takes: vectors or images."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
