"""Each word's surprisal, and the likely next words, for two models."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lmlib.display import format_value
from lmlib.errors import UserError
from lmlib.explore import panels, typed
from lmlib.explore.explorer import Control, Explorer, text_box
from lmlib.model import LanguageModel, sentences_in
from lmlib.plots.canvas import COLOURS, Picture
from lmlib.sampling import likely_words
from lmlib.words import Word

NEXT_WORDS = 5
LineUp = Callable[[list[list[Word]], list[float]], Any]


def surprisal(
    models: Mapping[str, LanguageModel], text: str, own: LineUp | None = None
) -> Explorer:
    """Compare any two of {name: model}, starting with the first two. `own` is word_surprisals."""
    if not isinstance(models, Mapping) or len(models) < 2:
        raise UserError("Give two or more models by name, as in {'bigram': a, 'trigram': b}.")
    models, names = dict(models), list(models)
    if any(model.vocabulary != models[names[0]].vocabulary for model in models.values()):
        raise UserError("These models cannot be compared. Give each the same vocabulary.")

    def draw(text: str, first: str = names[0], second: str = names[1]) -> Picture:
        return _draw({name: models[name] for name in (first, second)}, text, own)

    choices = {
        which: Control("Dropdown", f"{which} model", name, names)
        for which, name in zip(("first", "second"), names, strict=False)
        if len(names) > 2
    }
    return Explorer(draw, text=text_box("sentence", text), **choices)


def _bits(model: LanguageModel, words: list[Word], own: LineUp | None) -> list[float]:
    sentences = sentences_in(words)
    logs = model.log_probabilities([sentences])
    bits = [b for _, b in own(sentences, logs.tolist())] if own else -logs / math.log(2)
    # The last EOS was not typed: the sentence may go on.
    return [float(each) for each in bits[:-1]]


def _draw(models: Mapping[str, LanguageModel], text: str, own: LineUp | None) -> Picture:
    words, labels, note = typed.read(text, next(iter(models.values())).vocabulary)
    bits = {name: _bits(model, words, own) for name, model in models.items()}
    likely = {name: likely_words(model, words, NEXT_WORDS) for name, model in models.items()}
    totals = [f"{format_value(sum(each))} bits ({name})" for name, each in bits.items()]
    title = f"These words cost {' against '.join(totals)}" if words else "Nothing is typed yet"
    alt = f"Surprisal in bits. {panels.describe(labels, bits)}"
    with panels.sheet(title, 5.3, note) as figure:
        axes = panels.panel(figure, 0.75, panels.RIGHT, 0.75, 2.3)
        width = 0.8 / len(bits)
        tallest = 1.1 * max([1, *(b for each in bits.values() for b in each if b < math.inf)])
        for number, (name, each) in enumerate(bits.items()):
            places, never = np.arange(len(each)) - 0.4 + (number + 0.5) * width, np.isinf(each)
            heights = np.minimum(each, tallest)
            axes.bar(places, heights, width, label=name, color=COLOURS[number])
            for place in places[never]:
                axes.text(place, tallest, "∞", ha="center", va="bottom")
        panels.word_axis(axes, labels)
        axes.set(ylabel="surprisal (bits)", ylim=(0, 1.12 * tallest))
        axes.set_xlim(-0.6, max(len(words), 4) - 0.4)
        axes.locator_params("y", nbins=4)
        axes.grid(axis="y")
        if words:
            panels.legend(axes)

        heading = f"The likeliest words {typed.ending(labels)}"
        figure.text(0.01, 0.375, heading, weight="bold")
        longest = max((p for each in likely.values() for p in each.values()), default=1)
        for number, (name, found) in enumerate(likely.items()):
            axes = panels.panel(figure, 1.1 + 3.55 * number, 3.3 + 3.55 * number, 3.45, 4.6)
            guesses, series = list(map(typed.short, found)), {name: list(found.values())}
            panels.probability_bars(axes, guesses, series, COLOURS[number:], longest)
            axes.set_xlabel(f"probability, {typed.short(name, 24)}")
            alt += f" {heading}, by {panels.describe(guesses, series)}"
        return Picture.of(figure, f"{title}. {alt} {note}")
