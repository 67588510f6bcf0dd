"""The biLM that notebook 12 trains and notebook 13 uses."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from lmlib.corpora import current_profile
from lmlib.errors import UserError
from lmlib.locations import home
from lmlib.neural.bilm import TwoWayTask
from lmlib.neural.bilm.rows import Rows
from lmlib.neural.checkpoints import describe_in, load, untrained
from lmlib.neural.course import course_preset, train, train_preset
from lmlib.neural.network import NeuralModel
from lmlib.neural.run_folder import WEIGHTS, RunFolder
from lmlib.neural.tasks import Loss
from lmlib.neural.tokens import Data, Places
from lmlib.words import Sentence


class _OwnLoss(TwoWayTask):
    def loss_on(self, module: Any, rows: Rows, sentences: Places) -> Loss:
        predictions = int((rows.lengths[sentences] - 1).sum())
        return Loss(predictions * module(_lists(rows, sentences)), predictions)


def train_own(name: str, build: Callable[[int], nn.Module], data: Data) -> NeuralModel:
    """Train `build(size)`, a module from a list of sentences of ids to their mean loss.

    Its layers must be those of the library's biLM, into which the weights are then copied.
    """
    chosen = course_preset("bilm", data)
    model = untrained(chosen.architecture, data, chosen.recipe.seed)
    size = chosen.architecture.size
    if _shapes(build(size)) != _shapes(model.network):
        raise UserError(
            "This model's layers differ from the library's biLM's in name or size, so its weights "
            "could not be copied. Put them back, or try a size with `lmkit train bilm --size`."
        )
    own, model.run = train(name, lambda: build(size), _OwnLoss(data), chosen.recipe)
    model.network.load_state_dict(own.state_dict())
    return model


def input_ids(sentences: Sequence[Sentence], data: Data) -> list[list[int]]:
    """The sentences as `train_own` gives them to a module."""
    return _lists(Rows.of(sentences, data.vocabulary), np.arange(len(sentences)))


def keep(model: NeuralModel, data: Data) -> Path:
    """Save it where `course_bilm` looks, as an ordinary checkpoint."""
    describe_in(_kept(data), course_preset("bilm", data).architecture, data)
    RunFolder(_kept(data)).save_best(model.network)
    return _kept(data)


def course_bilm(data: Data) -> NeuralModel:
    """The one that was kept, if there is one, and otherwise the library's."""
    if (_kept(data) / WEIGHTS).exists():
        print(f"Using the biLM that notebook 12 saved in {_kept(data)}.")
        return load(_kept(data), "cpu")
    wait = "" if current_profile() == "tiny" else " The first time, that takes a few minutes."
    print(f"Notebook 12 has not saved a biLM, so we train one.{wait}")
    return train_preset("bilm", data, curve=False)


def untrained_like(data: Data, seed: int = 0) -> NeuralModel:
    """The course's biLM with its starting weights."""
    return untrained(course_preset("bilm", data).architecture, data, seed)


def _lists(rows: Rows, sentences: Places) -> list[list[int]]:
    spans = zip(rows.ends[sentences], rows.lengths[sentences], strict=True)
    return [rows.input_ids[end - length + 1 : end - 1].tolist() for end, length in spans]


def _kept(data: Data) -> Path:
    return home() / "models" / f"course-bilm-{data.checksum[:8]}"


def _shapes(module: nn.Module) -> dict[str, object]:
    return {name: weights.shape for name, weights in module.state_dict().items()}
