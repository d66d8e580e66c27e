"""Classify tables in which one class is rare."""

import lazy_loader

__version__ = "0.3.0"

# A part is imported when it is first asked for, because the libraries behind it take seconds to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
