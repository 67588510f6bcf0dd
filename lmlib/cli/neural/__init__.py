"""The commands for neural models."""

from lmlib.cli.neural.training import pack, train
from lmlib.cli.neural.using import embed, evaluate, generate

__all__ = ["embed", "evaluate", "generate", "pack", "train"]
