"""The bidirectional language model: two stacks that share their word vectors and their softmax."""

from lmlib.neural.bilm.mix import ScalarMix
from lmlib.neural.bilm.model import TwoWayModel, TwoWayTask
from lmlib.neural.bilm.network import TwoWayNetwork

__all__ = ["ScalarMix", "TwoWayModel", "TwoWayNetwork", "TwoWayTask"]
