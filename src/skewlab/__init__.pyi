from . import models as models
from . import pipeline as pipeline
from . import representations as representations
from . import resamplers as resamplers
from .pipeline.classifier import SkewClassifier as SkewClassifier
from .runs.auditing import audit_table as audit_table
from .runs.reading import read as read
from .storage.saving import load as load
from .storage.saving import save as save

__version__: str
