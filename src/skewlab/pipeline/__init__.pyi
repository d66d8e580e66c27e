from .blend.model import Blend as Blend
from .calibration import Calibration as Calibration
from .classifier import SkewClassifier as SkewClassifier
from .decision import Decision as Decision
from .predictions import Predictions as Predictions
from .tuning import Tuning as Tuning
