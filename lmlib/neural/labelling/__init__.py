"""Train a bidirectional LSTM to label each word of a sentence, or the whole sentence."""

from lmlib.neural.labelling.models import BiLSTM, Labeller
from lmlib.neural.labelling.task import Features, LabellingTask

__all__ = ["BiLSTM", "Features", "Labeller", "LabellingTask"]
