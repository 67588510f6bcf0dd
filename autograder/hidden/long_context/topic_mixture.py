from random import Random

from autograder.hidden.inputs import random_distribution, random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import EOS, Word

Topics = list[dict[Word, float]]


def oracle(history: list[Word], topics: Topics, priors: list[float]) -> dict[Word, float]:
    """Bayes' rule one token at a time, which needs no logarithms."""

    def predict(beliefs: list[float], word: Word) -> float:
        return sum(beliefs[t] * topics[t][word] for t in range(len(topics)))

    for token in history:
        total = predict(priors, token)
        priors = [priors[t] * topics[t][token] / total for t in range(len(topics))]
    return {word: predict(priors, word) for word in topics[0]}


def draw(rng: Random) -> tuple[list[Word], Topics, list[float]]:
    words, count = [*random_words(rng, 5), EOS], rng.randint(2, 4)
    topics = [random_distribution(rng, rng.sample(words, len(words))) for _ in range(count)]
    return words, topics, list(random_distribution(rng, words[:count]).values())


def compare(answer: Answer, history: list[Word], topics: Topics, priors: list[float]) -> None:
    expect(answer(history, topics, priors), oracle(history, topics, priors))


@part("short histories", weight=2)
def short(answer: Answer, rng: Random) -> None:
    words, topics, priors = draw(rng)
    compare(answer, rng.choices(words, k=rng.randint(1, 8)), topics, priors)


@part("the start of a document")
def at_the_start(answer: Answer, rng: Random) -> None:
    _, topics, priors = draw(rng)
    compare(answer, [], topics, priors)
    compare(answer, [], topics[:1], [1.0])


@part("very long histories", trials=2)
def long(answer: Answer, rng: Random) -> None:
    words, topics, priors = draw(rng)
    compare(answer, rng.choices(words, k=1000), topics, priors)
    # Mirrored topics stay level through a long history, so that its first token decides.
    first, second = max(words, key=topics[0].__getitem__), min(words, key=topics[0].__getitem__)
    mirror = {**topics[0], first: topics[0][second], second: topics[0][first]}
    prior = rng.uniform(0.2, 0.8)
    compare(answer, [first, *[first, second] * 400], [topics[0], mirror], [prior, 1 - prior])
    # One topic falls so far behind that the ratio of the two is too large for a float.
    moved = 0.9 * topics[0][first]
    rival = {**topics[0], first: topics[0][first] - moved, second: topics[0][second] + moved}
    compare(answer, [first] * 1000, [rival, topics[0]], [prior, 1 - prior])
