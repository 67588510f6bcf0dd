from dataclasses import dataclass
from random import Random
from statistics import geometric_mean

from autograder.hidden.inputs import random_distribution, random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import EOS, Context, Word


@dataclass
class Problem:
    """Probabilities are drawn first and then scaled, so the truth is known with no summing."""

    pairs: list[tuple[Context, Word]]
    vocabulary: list[Word]
    probabilities: dict[Context, dict[Word, float]]
    totals: dict[Context, float]
    calls: int = 0

    def score(self, word: Word, context: Context) -> float:
        self.calls += 1
        return self.probabilities[context][word] * self.totals[context]

    def compare(self, answer: Answer, *, perplexity_too: bool = True) -> None:
        perplexity, totals = answer(self.pairs, self.score, self.vocabulary)
        expect(totals, {h: self.totals[h] for h, _ in self.pairs})
        if perplexity_too:
            expect(perplexity, geometric_mean(1 / self.probabilities[h][w] for h, w in self.pairs))


def draw(rng: Random, size: int, predictions: int) -> Problem:
    vocabulary = [*random_words(rng, size), EOS]
    contexts = [tuple(vocabulary[:length]) for length in range(3)]
    pairs = [(rng.choice(contexts), rng.choice(vocabulary)) for _ in range(predictions)]
    probabilities = {h: random_distribution(rng, vocabulary) for h in contexts}
    return Problem(pairs, vocabulary, probabilities, {h: rng.uniform(0.3, 3) for h in contexts})


@part("each context's total")
def totals(answer: Answer, rng: Random) -> None:
    draw(rng, 6, rng.randint(1, 8)).compare(answer, perplexity_too=False)


@part("the perplexity", weight=2)
def perplexity(answer: Answer, rng: Random) -> None:
    draw(rng, 6, rng.randint(1, 12)).compare(answer)


@part("a long text, and a large vocabulary", trials=1)
def large(answer: Answer, rng: Random) -> None:
    draw(rng, 6, 600).compare(answer)
    problem = draw(rng, 80, 3)
    problem.compare(answer)
    expect(problem.calls < 10 * len(problem.pairs) * len(problem.vocabulary), True)
