"""A body and a head together, and the two as a LanguageModel."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from lmlib.model import Floats, Scope
from lmlib.neural.devices import device_of, head_precision
from lmlib.neural.progress import Run
from lmlib.neural.tasks import PAD, score
from lmlib.neural.tokens import Tokens, Unit
from lmlib.vocabulary import Vocabulary
from lmlib.words import BOS, EOS, Document, Word


class Network(nn.Module):
    """bodies.py and heads.py say what each of the two must do."""

    def __init__(self, body: nn.Module, head: nn.Module) -> None:
        super().__init__()
        self.body: Any = body
        self.head: Any = head

    def forward(self, inputs: Tensor, targets: Tensor, state: Any = None) -> tuple[Tensor, Any]:
        """The log probability of each target that is not PAD, row by row, and the new state."""
        hidden, state = self.body(inputs, state)
        hidden, targets = hidden.flatten(0, 1), targets.flatten()
        rows = torch.nonzero(targets != PAD)[:, 0]
        if len(rows) < len(targets):
            hidden, targets = hidden.index_select(0, rows), targets[rows]
        with head_precision(self.training, inputs.device):
            return self.head(hidden, targets), state


class NeuralModel:
    """A trained Network as a LanguageModel."""

    def __init__(
        self,
        network: Any,
        vocabulary: Vocabulary,
        scope: Scope = "sentence",
        unit: Unit = "words",
        run: Run | None = None,
    ) -> None:
        self.network, self.vocabulary, self.scope, self.unit = network, vocabulary, scope, unit
        self.run = run or Run()
        self._last: tuple[list[Word], Any] = ([], None)

    @property
    def parameters(self) -> int:
        return sum(each.numel() for each in self.network.parameters())

    @property
    def seconds(self) -> float:
        return self.run.seconds

    def log_probabilities(self, documents: Iterable[Document]) -> Floats:
        return self.score(Tokens.encode(documents, self.vocabulary))

    def score(self, tokens: Tokens) -> Floats:
        return score(self.network.eval(), tokens, len(self.vocabulary), self.scope)

    @torch.no_grad()
    def next_word(self, history: Sequence[Word]) -> Floats:
        words = [word for word in history if word != BOS]
        if self.scope == "sentence" and EOS in words:
            words = words[len(words) - words[::-1].index(EOS) :]
        scores = self.network.eval().head.distribution(self._hidden_after(words))
        probabilities: Floats = scores[0].cpu().double().exp().numpy()
        return probabilities

    def _hidden_after(self, words: list[Word]) -> Any:
        words = [BOS, *words]
        # Sampling asks about one more word each time, so carry on from the last call if we can.
        read, state = self._last
        if words[:-1] != read:
            read, state = [], None
        ids = torch.from_numpy(self.vocabulary.ids(words[len(read) :])).long()
        hidden, state = self.network.body(ids[None].to(device_of(self.network)), state)
        self._last = words, state
        return hidden[:, -1]

    def __repr__(self) -> str:
        return f"<NeuralModel of {self.parameters:,} parameters, V = {len(self.vocabulary):,}>"
