"""Every library and method, loaded once in the process from which each timed call is forked."""

import importlib
import pkgutil
import warnings

import skewlab

for _module in pkgutil.walk_packages(skewlab.__path__, "skewlab."):
    importlib.import_module(_module.name)
for _library in ("skops.io", "sklearn.neural_network", "torch._dynamo"):  # an optimiser loads the last when it is made
    importlib.import_module(_library)
warnings.simplefilter("ignore")
