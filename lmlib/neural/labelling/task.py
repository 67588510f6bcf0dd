"""A labelled set as padded batches.

A module takes `ids`, [batch, time] padded with PAD, and with them the words' features if the task
has any. It returns scores: [batch, time, classes], or [batch, classes] for whole sentences.
"""

import hashlib
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lmlib.labelled import Example, Labelled
from lmlib.neural.batches import NOWHERE, alike_in_length, grid
from lmlib.neural.devices import device_of
from lmlib.neural.recipe import Recipe
from lmlib.neural.tasks import PAD, SCORING_TOKENS, Loss
from lmlib.neural.tokens import Places
from lmlib.vocabulary import UNK_ID, Vocabulary
from lmlib.words import Sentence

Features = Callable[[Sequence[Sentence]], Tensor]
"""Something about every word of some sentences, end to end: [words, …]."""

# A word seen c times is hidden with probability HIDING / (HIDING + c).
HIDING = 1.0


class _Part:
    def __init__(self, sentences: Sequence[Sentence], task: "LabellingTask") -> None:
        self.lengths = np.array(list(map(len, sentences)))
        self.ends = self.lengths.cumsum()
        words = map(str.lower, chain.from_iterable(sentences))
        self.ids = torch.from_numpy(task.vocabulary.ids(words)).long()
        self.features = task.features(sentences) if task.features else None

    def places(self, rows: Places) -> Tensor:
        return torch.from_numpy(grid(self.ends[rows] - self.lengths[rows], self.ends[rows]))

    def inputs(self, places: Tensor) -> list[Tensor]:
        ids = self.ids[places].masked_fill(places == NOWHERE, PAD)
        if self.features is None:
            return [ids]
        features = self.features[places]
        return [ids, features.float() if features.is_floating_point() else features]


class LabellingTask:
    """The vocabulary is every training word. Rare ones are often hidden, so that UNK is learned."""

    def __init__(self, labelled: Labelled, features: Features | None = None) -> None:
        self.labelled, self.features = labelled, features
        self.vocabulary = Vocabulary.from_sentences(
            [word.lower() for word in each.words] for each in labelled.train
        )
        everything = chain(labelled.train, labelled.valid, labelled.test)
        self.classes = sorted({label for each in everything for label in each.labels})
        self._train, self._valid = self._encoded(labelled.train), self._encoded(labelled.valid)
        train, labels = self._train
        self._hiding = HIDING / (HIDING + train.ids.bincount(minlength=len(self.vocabulary)))
        self.sample = None if train.features is None else train.features[:100].clone()
        """The features of the first few words."""
        known = [train.ids, labels, self._valid[0].ids, self.sample]
        content = b"".join(each.numpy().tobytes() for each in known if each is not None)
        self.identity = hashlib.sha256(content).hexdigest()

    def batches(self, recipe: Recipe, rng: np.random.Generator) -> list[Places]:
        return alike_in_length(self._train[0].lengths, recipe.batch, rng)

    def loss(self, module: nn.Module, batch: Places, state: Any) -> Loss:
        return self._loss(module, *self._train, batch)

    @torch.no_grad()
    def validate(self, module: nn.Module) -> float:
        batches = alike_in_length(self._valid[0].lengths, SCORING_TOKENS)
        losses = [self._loss(module, *self._valid, rows) for rows in batches]
        return sum(float(each.total) for each in losses) / sum(each.predictions for each in losses)

    def ids(self, sentences: Sequence[Sentence]) -> Tensor:
        """One padded batch."""
        part = _Part(sentences, self)
        return part.inputs(part.places(np.arange(len(sentences))))[0]

    @torch.no_grad()
    def predict(self, module: nn.Module, sentences: Sequence[Sentence]) -> list[list[str]]:
        """The likeliest labels of each sentence. The module must be in evaluation mode."""
        part, found = _Part(sentences, self), {}
        for rows in alike_in_length(part.lengths, SCORING_TOKENS):
            best = _scores(module, part.inputs(part.places(rows))).argmax(-1).view(len(rows), -1)
            for row, numbers in zip(rows, best.tolist(), strict=True):
                found[row] = [self.classes[number] for number in numbers[: part.lengths[row]]]
        return [found[row] for row in sorted(found)]

    def score(self, module: nn.Module, examples: Sequence[Example]) -> float:
        """By the labelled set's own measure."""
        words, labels = zip(*examples, strict=True)
        return self.labelled.measure(self.predict(module, words), labels)

    def _encoded(self, examples: Sequence[Example]) -> tuple[_Part, Tensor]:
        words, labels = zip(*examples, strict=True)
        numbers = {name: number for number, name in enumerate(self.classes)}
        return _Part(words, self), torch.tensor([numbers[each] for each in chain(*labels)])

    def _loss(self, module: nn.Module, part: _Part, labels: Tensor, rows: Places) -> Loss:
        places = part.places(rows)
        ids, *features = part.inputs(places)
        if module.training:
            chance = self._hiding[ids.clamp(min=0)] * (ids != PAD)
            ids = ids.masked_fill(chance.bernoulli().bool(), UNK_ID)
        by_word = self.labelled.by_word
        targets = labels[places].masked_fill(ids == PAD, PAD) if by_word else labels[rows]
        scores = _scores(module, [ids, *features]).flatten(0, -2)
        total = nn.functional.cross_entropy(
            scores, targets.flatten().to(scores.device), reduction="sum"
        )
        return Loss(total, int((targets != PAD).sum()))


def _scores(module: nn.Module, inputs: list[Tensor]) -> Any:
    return module(*(each.to(device_of(module)) for each in inputs))
