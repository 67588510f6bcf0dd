"""The record of a training run, and the interface for watching one."""

import math
import sys
from dataclasses import dataclass, field
from typing import NamedTuple


class Point(NamedTuple):
    """One validation."""

    step: int
    epoch: float
    seconds: float
    predictions: int
    """How many the run has trained on so far."""
    train_loss: float
    """The mean since the last validation."""
    valid_loss: float

    @property
    def valid_perplexity(self) -> float:
        return math.exp(min(self.valid_loss, 700))


@dataclass
class Run:
    history: list[Point] = field(default_factory=list)
    device: str = ""
    finished: bool = False

    @property
    def best(self) -> Point:
        return min(self.history, key=lambda point: point.valid_loss)

    @property
    def seconds(self) -> float:
        return self.history[-1].seconds if self.history else 0.0


class Monitor:
    """Shows nothing. Subclasses show what they can where they are."""

    def say(self, message: str) -> None: ...

    def begin(self, step: int, steps: int) -> None: ...

    def stepped(self, loss: float) -> None: ...

    def validated(self, run: Run) -> None: ...

    def end(self) -> None: ...


class Lines(Monitor):
    """A line on standard error for each validation of a language model."""

    def say(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)

    def validated(self, run: Run) -> None:
        point = run.history[-1]
        self.say(
            f"epoch {point.epoch:5.2f}  {point.seconds:5.0f} s  "
            f"validation perplexity {point.valid_perplexity:.1f}"
        )
