"""Ways to change the training rows, or how much each counts. One method a module."""

from skewlab.data.exports import lazy_exports

__getattr__, __dir__ = lazy_exports(__name__)
