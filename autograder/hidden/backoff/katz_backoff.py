from collections import Counter
from random import Random

from autograder.hidden.inputs import random_distribution, random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import Word

SIZE = 7
Problem = tuple[Counter[Word], dict[Word, float], float]


def oracle(
    followers: Counter[Word], lower: dict[Word, float], discount: float
) -> tuple[float, dict[Word, float]]:
    """The weight is whatever makes the total 1."""
    if len(followers) == len(lower):
        return 0.0, {w: followers[w] / followers.total() for w in lower}
    own = {w: (followers[w] - discount) / followers.total() for w in followers}
    weight = (1 - sum(own.values())) / (1 - sum(map(lower.__getitem__, own)))
    return weight, {w: own.get(w, weight * p) for w, p in lower.items()}


def draw(rng: Random, seen: int) -> Problem:
    words = random_words(rng, SIZE)
    followers = Counter({word: rng.randint(1, 6) for word in rng.sample(words, seen)})
    return followers, random_distribution(rng, words), rng.uniform(0.1, 0.9)


@part("the backoff weight")
def weight(answer: Answer, rng: Random) -> None:
    problem = draw(rng, rng.randint(1, SIZE - 1))
    got, _ = answer(*problem)
    expect(got, oracle(*problem)[0])


@part("the probabilities, which sum to 1", weight=2)
def probabilities(answer: Answer, rng: Random) -> None:
    problem = draw(rng, rng.randint(1, SIZE - 1))
    _, got = answer(*problem)
    expect(got, oracle(*problem)[1])


@part("a context that was never seen", weight=0.5)
def unseen(answer: Answer, rng: Random) -> None:
    problem = draw(rng, 0)
    expect(answer(*problem), oracle(*problem))


@part("a context in which every word was seen", weight=0.5)
def full(answer: Answer, rng: Random) -> None:
    problem = draw(rng, SIZE)
    expect(answer(*problem), oracle(*problem))
