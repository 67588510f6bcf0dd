"""The library's models: each one's shape and recipe on each profile."""

import math
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from lmlib.errors import UserError
from lmlib.model import Scope
from lmlib.neural import bilm, loglinear
from lmlib.neural.bodies import FeedForward, Recurrent, Windowed
from lmlib.neural.heads import AdaptiveSoftmax, FullSoftmax
from lmlib.neural.network import Network
from lmlib.neural.recipe import Recipe
from lmlib.neural.tokens import Data

LIMITS = {"size": 4096, "layers": 8, "width": 64}
LEAST_STEPS = 600
MOST_EPOCHS = 40
LEAST_BATCHES_PER_EPOCH = 50


@dataclass(frozen=True)
class Architecture:
    kind: str
    size: int = 128
    layers: int = 1
    width: int = 4
    """The number of tokens in a window."""
    dropout: float = 0.0
    adaptive: bool = True

    def __post_init__(self) -> None:
        for name, most in LIMITS.items():
            if not (isinstance(value := getattr(self, name), int) and 1 <= value <= most):
                raise UserError(f"A model's {name} must be from 1 to {most}, not {value}.")

    @property
    def scope(self) -> Scope:
        return "document" if self.kind == "lstm" else "sentence"

    @property
    def two_way(self) -> bool:
        return self.kind in ("bilm", "charbilm")

    def build(self, words: int, counts: ArrayLike) -> Network | bilm.TwoWayNetwork:
        if self.two_way:
            spelled = self.kind == "charbilm"
            return bilm.TwoWayNetwork(counts, self.size, self.layers, self.dropout, spelled)
        if self.kind == "loglinear":
            return loglinear.network(words, counts, self.size)
        head = AdaptiveSoftmax if self.adaptive else FullSoftmax
        if self.kind == "window":
            layers = FeedForward(words, self.size, self.width, self.dropout)
            return Network(
                Windowed(layers, self.width, words), head(self.size, counts, layers.embedding)
            )
        body = Recurrent(words, self.size, self.layers, self.dropout, gated=self.kind == "lstm")
        return Network(body, head(self.size, counts, body.embedding))


@dataclass(frozen=True)
class Preset:
    architecture: Architecture
    recipe: Recipe

    def fitted_to(self, data: Data) -> "Preset":
        """For a short text: smaller batches, and more epochs, which early stopping may cut."""
        recipe, length = self.recipe, len(data.train)
        batch = min(recipe.batch, max(4 * recipe.chunk, length // LEAST_BATCHES_PER_EPOCH))
        epochs = min(MOST_EPOCHS, math.ceil(LEAST_STEPS * batch / length))
        if epochs <= recipe.epochs:
            return replace(self, recipe=replace(recipe, batch=batch))
        return replace(self, recipe=replace(recipe, batch=batch, epochs=epochs, validate_every=1))


_LOGLINEAR = Preset(
    Architecture("loglinear", 256),
    Recipe(epochs=2, learning_rate=0.8, optimiser="adagrad", average=False, validate_every=1),
)
_BILM_RECIPE = Recipe(epochs=2, learning_rate=0.007, dropout_from=1)
_CPU = {
    "loglinear": _LOGLINEAR,
    "window": Preset(
        Architecture("window", dropout=0.1), Recipe(epochs=2, learning_rate=0.005, dropout_from=1)
    ),
    "rnn": Preset(
        Architecture("rnn", dropout=0.1), Recipe(epochs=2, learning_rate=0.007, dropout_from=1)
    ),
    "lstm": Preset(
        Architecture("lstm", dropout=0.15),
        Recipe(epochs=4.5, learning_rate=0.006, dropout_from=1, validate_every=0.45),
    ),
    "bilm": Preset(Architecture("bilm", layers=2, dropout=0.1), _BILM_RECIPE),
    "charbilm": Preset(
        Architecture("charbilm", layers=2, dropout=0.1), replace(_BILM_RECIPE, learning_rate=0.004)
    ),
}
_GPU_RECIPE = Recipe(
    epochs=30, learning_rate=0.002, warm_up=200, batch=2048, chunk=64, validate_every=1, patience=5
)
_GPU_BILM_RECIPE = replace(_GPU_RECIPE, epochs=8, learning_rate=0.0015, batch=4096, patience=3)
_GPU = {
    "loglinear": _LOGLINEAR,
    "window": Preset(
        Architecture("window", 384, width=6, dropout=0.3, adaptive=False), _GPU_RECIPE
    ),
    "rnn": Preset(Architecture("rnn", 384, dropout=0.3, adaptive=False), _GPU_RECIPE),
    "lstm": Preset(Architecture("lstm", 650, layers=2, dropout=0.5, adaptive=False), _GPU_RECIPE),
    "bilm": Preset(Architecture("bilm", 512, layers=2, dropout=0.2), _GPU_BILM_RECIPE),
    "charbilm": Preset(Architecture("charbilm", 512, layers=2, dropout=0.2), _GPU_BILM_RECIPE),
}
KINDS = tuple(_CPU)


def preset(kind: str, profile: str = "cpu") -> Preset:
    if kind not in KINDS:
        raise UserError(f"There is no model '{kind}'. Choose from {', '.join(KINDS)}.")
    if profile == "tiny":
        return shrunk(_CPU[kind])
    return (_GPU if profile == "gpu" else _CPU)[kind]


def shrunk(full: Preset) -> Preset:
    """The same layers and the same path through the code, at a size for tests."""
    rate = max(0.02, full.recipe.learning_rate)
    recipe = replace(
        full.recipe, epochs=1, warm_up=5, batch=512, learning_rate=rate, validate_every=0.5
    )
    return Preset(replace(full.architecture, size=min(24, full.architecture.size)), recipe)
