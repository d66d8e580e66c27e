from .base import Representation as Representation
from .data_shuffle import DataShuffle as DataShuffle
from .images import Images as Images
from .raw import Raw as Raw
from .tsne_image import TSNEImage as TSNEImage
