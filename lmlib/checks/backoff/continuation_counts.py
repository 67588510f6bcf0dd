from collections import Counter

from lmlib.checks.attempt import Answer
from lmlib.checks.backoff._work import work_grows_in_step
from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.words import BOS, EOS, Word


def scales_to_brown(answer: Answer) -> bool:
    """Try a text of one-word sentences, with more and more different words."""

    def run(n: int, words: list[Word]) -> object:
        unigrams = {(): Counter({**dict.fromkeys(words, 1), EOS: len(words)})}
        bigrams = {(BOS,): Counter(words), **{(word,): Counter({EOS: 1}) for word in words}}
        trigrams = {(BOS, word): Counter({EOS: 1}) for word in words}
        return answer(unigrams, bigrams) if n == 1 else answer(bigrams, trigrams)

    return work_grows_in_step(lambda words: (run(1, words), run(2, words)))


CHECK = PublicCheck(
    given="""
        unigrams = {(): Counter({"fried": 4, "fresh": 1, "rice": 3, "fish": 2, EOS: 5})}
        bigrams = {
            (BOS,): Counter(fried=4, fresh=1),
            ("fried",): Counter(rice=3, fish=1),
            ("fresh",): Counter(fish=1),
            ("rice",): Counter({EOS: 3}),
            ("fish",): Counter({EOS: 2}),
        }
        trigrams = {
            (BOS, "fried"): Counter(rice=3, fish=1),
            (BOS, "fresh"): Counter(fish=1),
            ("fried", "rice"): Counter({EOS: 3}),
            ("fried", "fish"): Counter({EOS: 1}),
            ("fresh", "fish"): Counter({EOS: 1}),
        }
        fourgrams = {
            (BOS, "fried", "rice"): Counter({EOS: 3}),
            (BOS, "fried", "fish"): Counter({EOS: 1}),
            (BOS, "fresh", "fish"): Counter({EOS: 1}),
        }
    """,
    tools={"scales_to_brown": scales_to_brown},
    cases=(
        Case(
            "continuation_counts(unigrams, bigrams)",
            {(): {"fried": 1, "fresh": 1, "rice": 1, "fish": 2, EOS: 2}},
            "fish follows fried and fresh, EOS follows rice and fish, and each of the others "
            "follows just one token",
        ),
        Case(
            "continuation_counts(bigrams, trigrams)",
            {
                (BOS,): {"fried": 4, "fresh": 1},
                ("fried",): {"rice": 1, "fish": 1},
                ("fresh",): {"fish": 1},
                ("rice",): {EOS: 1},
                ("fish",): {EOS: 2},
            },
            "the row for BOS keeps its counts; “fish EOS” follows both fried and fresh; every "
            "other bigram follows just one token",
        ),
        Case(
            "continuation_counts(trigrams, fourgrams)",
            {
                (BOS, "fried"): {"rice": 3, "fish": 1},
                (BOS, "fresh"): {"fish": 1},
                ("fried", "rice"): {EOS: 1},
                ("fried", "fish"): {EOS: 1},
                ("fresh", "fish"): {EOS: 1},
            },
            "both contexts that begin with BOS keep their counts, and the others follow only BOS",
        ),
        Case(
            "scales_to_brown(continuation_counts)",
            True,
            "this counts your function's steps: four times the n-grams should take about four "
            "times as many, not sixteen",
            law="searches-for-each-ngram",
            always=True,
            long=True,
        ),
    ),
    mistakes={
        "raw-counts": "These are the ordinary counts again. Each different token before an "
        "n-gram adds 1, however often it occurs there.",
        "raw-unigrams": "The unigrams keep their ordinary counts. The lowest order is where "
        "continuation counts matter most: only contexts that begin with BOS are exempt.",
        "sentence-start-lost": "The n-grams that begin with BOS are missing or 0, since nothing "
        "comes before them. A model would then be wrong at the start of every sentence, and "
        "might not sum to 1 there. Copy their ordinary counts.",
        "only-bare-start-kept": "You keep the ordinary counts for the context (BOS,) alone. "
        "Keep them for every context that begins with BOS.",
        "start-is-no-neighbour": "You do not count BOS as a token that comes before. It is one: "
        "a word that only ever starts sentences has a continuation count of 1.",
        "counts-followers": "You count the different words that come after. A continuation "
        "count is about the different tokens that come before.",
        "drops-newest-token": "You shorten the longer context from the wrong end. The "
        "neighbour v is its first token, so h is everything after that.",
        "empty-context": "The empty context has no first token, so h[0] fails for the unigrams. "
        "A slice such as h[:1] is safe.",
        "searches-for-each-ngram": "You search again for each n-gram, "
        "which would take hours on Brown. Turn it round: go through `longer` once, and let each "
        "entry add 1 to the n-gram that it ends with.",
    },
    hints=Hints(
        idea="Each entry of `longer` is one different (n + 1)-gram. It shows one different "
        "neighbour for the n-gram that is left when you drop its first token.",
        formula="For every context (v, *h) of `longer` and every word w in its row, add 1 to "
        "result[h][w]. The count in `longer` plays no part.",
        outline="""
            1. Make a new table with a row for each context of `counts`.
            2. Start that row as a copy if the context begins with BOS, and empty otherwise.
            3. For each context of `longer`, find the row of that context less its first token.
            4. Add 1 there for each word that follows the longer context.
        """,
    ),
    forbidden=("lmlib.ngram", "nltk.lm"),
)
