"""Training and scoring a biLM. A token's loss is the mean of the two directions'."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import nn

from lmlib.model import Floats
from lmlib.neural.batches import alike_in_length
from lmlib.neural.bilm.rows import Rows
from lmlib.neural.devices import device_of
from lmlib.neural.network import NeuralModel
from lmlib.neural.recipe import Recipe
from lmlib.neural.tasks import SCORING_TOKENS, Loss
from lmlib.neural.tokens import Data, Places, Tokens
from lmlib.words import Document, Word


class TwoWayTask:
    def __init__(self, data: Data) -> None:
        self.identity = f"{data.checksum} both ways"
        self.train, self.valid = (Rows(part, data.vocabulary) for part in (data.train, data.valid))

    def batches(self, recipe: Recipe, rng: np.random.Generator) -> list[Places]:
        return alike_in_length(self.train.lengths, recipe.batch, rng)

    def loss(self, module: nn.Module, batch: Places, state: Any) -> Loss:
        return self.loss_on(module, self.train, batch)

    @torch.no_grad()
    def validate(self, module: nn.Module) -> float:
        batches = alike_in_length(self.valid.lengths, SCORING_TOKENS)
        total = sum(float(self.loss_on(module, self.valid, each).total) for each in batches)
        return total / len(self.valid.tokens)

    def loss_on(self, module: Any, rows: Rows, sentences: Places) -> Loss:
        scores = module(rows.framed(sentences, module.spelled, device_of(module)))
        return Loss(-scores.sum() / 2, scores.shape[1])


class TwoWayModel(NeuralModel):
    """A trained biLM. As a LanguageModel it is its forward half."""

    def log_probabilities(self, documents: Iterable[Document]) -> Floats:
        forward: Floats = self.both_ways(Tokens.encode(documents, self.vocabulary))[0]
        return forward

    def score(self, tokens: Tokens) -> Floats:
        mean: Floats = self.both_ways(tokens).mean(0)
        return mean

    @torch.no_grad()
    def both_ways(self, tokens: Tokens) -> Floats:
        """[2, tokens]: each word's log probability from the left, and from the right.

        The place of a sentence's EOS has each direction's probability of stopping where it does.
        """
        rows, result = Rows(tokens, self.vocabulary), np.empty((2, len(tokens)))
        network = self.network.eval()
        for sentences in alike_in_length(rows.lengths, SCORING_TOKENS):
            framed = rows.framed(sentences, network.spelled, device_of(network))
            forward, backward = network(framed).cpu().numpy()
            places = rows.places(sentences)[:, 1:]
            row, step = np.nonzero(places >= 0)
            result[0, places[row, step]] = forward
            # Backwards, the words come last first, and then the stop.
            words = rows.lengths[sentences][row] - 2
            result[1, places[row, (words - 1 - step) % (words + 1)]] = backward
        return result

    def _hidden_after(self, words: list[Word]) -> Any:
        network, rows = self.network, Rows.of([words], self.vocabulary)
        inputs, _, lengths = rows.framed(np.arange(1), network.spelled, device_of(network))
        ahead, _ = network.stacks(network.embed(inputs), lengths)[-1]
        return network.top(ahead)[:, -2]
