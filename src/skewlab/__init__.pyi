from . import models as models
from . import pipeline as pipeline
from . import representations as representations
from . import resamplers as resamplers
from .pipeline.classifier import SkewClassifier as SkewClassifier
from .runs.auditing import audit_table as audit_table
from .runs.reading import read as read
from .storage.saving import load as load
from .storage.saving import save as save
from .study.api import evaluate as evaluate
from .study.api import fit as fit
from .study.api import run as run
from .study.base import Study as Study

__version__: str
