"""Train one of the library's models into a folder, and load it back anywhere."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from lmlib.atomic import write_text
from lmlib.errors import UserError
from lmlib.neural.devices import choose_device
from lmlib.neural.network import NeuralModel
from lmlib.neural.presets import KINDS, Architecture, Preset
from lmlib.neural.progress import Monitor
from lmlib.neural.run_folder import FORMAT_VERSION, RECORD, WEIGHTS, RunFolder, read_versioned
from lmlib.neural.tasks import LanguageTask
from lmlib.neural.tokens import Data
from lmlib.neural.trainer import fit
from lmlib.vocabulary import Vocabulary

DESCRIPTION = "model.json"
Module = TypeVar("Module", bound=nn.Module)


def built(build: Callable[[], Module], seed: int) -> Module:
    """The same starting weights every time, whatever else has drawn random numbers."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return build()


def train_into(
    path: Path,
    chosen: Preset,
    data: Data,
    device: torch.device,
    monitor: Monitor,
    started: float | None = None,
) -> NeuralModel:
    """Train, resume or just load, according to what the folder holds. It never loses a model."""
    shape, recipe = chosen.architecture, chosen.recipe
    task = LanguageTask(data, shape.scope)
    settings = {"architecture": asdict(shape), "recipe": asdict(recipe), "data": task.identity}
    folder = RunFolder(path)
    if not folder.holds(settings, []):
        if (path / WEIGHTS).exists() or (
            (path / DESCRIPTION).exists() and not (path / RECORD).exists()
        ):
            raise UserError(f"{path} holds a model from other settings or text. Name a new folder.")
        folder.start(settings, [])
    description = {
        "format": FORMAT_VERSION,
        "architecture": asdict(shape),
        "unit": data.unit,
        "words": data.vocabulary.words,
    }
    write_text(path / DESCRIPTION, json.dumps(description, ensure_ascii=False) + "\n")
    network = built(lambda: shape.build(len(data.vocabulary), data.counts), recipe.seed)
    run = fit(network, task, recipe, folder, device, monitor, started)
    return NeuralModel(network, data.vocabulary, shape.scope, data.unit, run)


def load(path: str | Path, device: str | None = None) -> NeuralModel:
    """The model in a folder that `lmkit train` wrote, on whatever device it was trained."""
    path = Path(path)
    for name in (DESCRIPTION, WEIGHTS):
        if not (path / name).is_file():
            raise UserError(
                f"{path} has no {name}. Give the folder that `lmkit train --out` wrote."
            )
    description = read_versioned(path / DESCRIPTION, ("architecture", "unit", "words"))
    try:
        shape, vocabulary = (
            Architecture(**description["architecture"]),
            Vocabulary(description["words"]),
        )
        if shape.kind not in KINDS:
            raise UserError(f"{path} holds a '{shape.kind}' model, unknown here. Upgrade the kit.")
        network = built(lambda: shape.build(len(vocabulary), np.zeros(len(vocabulary))), 0)
    except (TypeError, ValueError):
        raise UserError(
            f"{path / DESCRIPTION} is damaged. Copy it again, or train afresh."
        ) from None
    folder = RunFolder(path)
    folder.load_best(network)
    run = folder.run() if (path / RECORD).exists() else None
    return NeuralModel(
        network.to(choose_device(device)).eval(), vocabulary, shape.scope, description["unit"], run
    )
