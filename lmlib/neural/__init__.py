"""Neural language models, and the one trainer for them and for a learner's own modules.

Training and scoring import nothing but torch and NumPy, so they run on a bare GPU machine.
"""

from lmlib.neural.bodies import Windowed
from lmlib.neural.checkpoints import load
from lmlib.neural.course import train, train_language_model, train_preset
from lmlib.neural.elsewhere import train_on_gpu
from lmlib.neural.embedder import Embedder
from lmlib.neural.heads import AdaptiveSoftmax, FullSoftmax, Scores
from lmlib.neural.network import Network, NeuralModel
from lmlib.neural.presets import preset
from lmlib.neural.recipe import Recipe
from lmlib.neural.tasks import PAD, LabelTask, LanguageTask
from lmlib.neural.tokens import Data, data
from lmlib.neural.user_text import read_data

__all__ = [
    "PAD",
    "AdaptiveSoftmax",
    "Data",
    "Embedder",
    "FullSoftmax",
    "LabelTask",
    "LanguageTask",
    "Network",
    "NeuralModel",
    "Recipe",
    "Scores",
    "Windowed",
    "data",
    "load",
    "preset",
    "read_data",
    "train",
    "train_language_model",
    "train_on_gpu",
    "train_preset",
]
