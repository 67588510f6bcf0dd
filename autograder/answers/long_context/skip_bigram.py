from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction

from autograder.answers.spec import edit
from lmlib.words import BOS, EOS, Context, Sentence, Word

START = "pairs, cues, words ="
CUE = "context[-distance] if len(context) >= distance else BOS"

MUTANTS = [
    edit("distance-off-by-one", START, f"distance += 1\n    {START}"),
    edit("wrong-context-token", CUE, "context[0]"),
    edit("wrong-context-token", CUE, "context[-1]"),
    edit("negative-index", " if i >= distance else BOS", ""),
    edit(
        "early-words-dropped",
        "enumerate([*sentence, EOS])",
        "list(enumerate([*sentence, EOS]))[distance:]",
    ),
    edit(
        "early-words-dropped",
        "enumerate([*sentence, EOS])",
        "list(enumerate([*sentence, EOS]))[distance - 1:]",
    ),
    edit("short-context", CUE, "context[-distance]"),
    edit("no-end-marker", "[*sentence, EOS]", "sentence"),
    edit("unseen-cue", "if cue not in cues:", "if False:"),
    edit("unseen-cue", "words[word] / predictions", "0.0"),
    edit("unseen-cue", "words.total()", "sum(map(len, sentences))"),
    edit("unseen-pair-falls-back", "cue not in cues", "(cue, word) not in pairs"),
    edit("does-not-sum-to-one", "/ cues[cue]", "/ predictions"),
    edit("wrong-denominator", "/ cues[cue]", "/ (words[cue] or cues[cue])"),
    edit(
        "counts-on-every-call",
        "/ predictions",
        "/ sum(len(s) + 1 for s in sentences)",
        "cue not in cues",
        "cue not in cues or not sentences",
    ),
]


def with_padding_and_fractions(
    sentences: list[Sentence], distance: int
) -> Callable[[Word, Context], Fraction]:
    after: dict[Word | None, Counter[Word]] = defaultdict(Counter)
    for sentence in sentences:
        padded = [BOS] * distance + [*sentence, EOS]
        for cue, word in zip(padded, padded[distance:], strict=False):
            after[cue][word] += 1
            after[None][word] += 1

    def model(word: Word, context: Context) -> Fraction:
        counts = after.get(context[-distance:][0], after[None])
        return Fraction(counts[word], counts.total())

    return model


ALTERNATIVES = [with_padding_and_fractions]
