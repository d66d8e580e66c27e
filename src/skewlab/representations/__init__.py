"""Ways to turn rows into what a model takes: vectors or images."""

from skewlab.data.exports import lazy_exports

__getattr__, __dir__ = lazy_exports(__name__)
