from . import models as models
from . import pipeline as pipeline
from . import representations as representations
from . import resamplers as resamplers
from .pipeline.classifier import SkewClassifier as SkewClassifier
from .pipeline.saving import load as load
from .pipeline.saving import save as save
from .runs.auditing import audit_table as audit_table
from .runs.reading import read as read

__version__: str
