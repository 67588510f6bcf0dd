from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        counts = {
            ("hot",): Counter(tea=6, soup=3, air=1),
            ("too", "hot"): Counter(today=5),
        }
    """,
    cases=(
        Case(
            'next_word_distribution(("hot",), counts)',
            {"tea": 0.6, "soup": 0.3, "air": 0.1},
            "hot is followed by something 6 + 3 + 1 = 10 times",
        ),
        Case(
            'next_word_distribution(("too", "hot"), counts)',
            {"today": 1.0},
            "this context is followed by today 5 times out of 5",
        ),
        Case(
            'next_word_distribution(("cold",), counts)',
            {},
            "the counts know nothing of this context",
            law="unseen-context",
        ),
        Case(
            "sum(next_word_distribution((), {(): Counter(a=1, b=1, c=1)}).values())",
            1.0,
            "a distribution sums to one",
            law="does-not-sum-to-one",
            always=True,
        ),
    ),
    mistakes={
        "divides-by-types": "You divide by the number of different words after the context. "
        "Divide by the sum of their counts.",
        "joint-probability": "You divide by the count of all n-grams, which gives "
        "P(context and word). For P(word given context), divide by this context's total.",
        "not-normalised": "These are counts, not probabilities. Divide each by their total.",
        "unseen-context": "A context that was never seen is not handled. There is nothing to "
        "divide by, so return an empty dict.",
        "does-not-sum-to-one": "Your probabilities do not sum to 1. Divide by the total of the "
        "very counts that you return, and do not round.",
    },
    hints=Hints(
        idea="A probability here is a share: of all the times that the context was followed by "
        "something, how often was it this word?",
        formula="P(w | h) = c(h, w) / c(h), where c(h) is the sum of c(h, v) over all words v.",
        outline="""
            1. Look up the context's counts, allowing for it to be absent (dict.get can).
            2. Add them up.
            3. Return a new dict with each count divided by that total.
        """,
    ),
    forbidden=("nltk.MLEProbDist", "nltk.lm"),
)
