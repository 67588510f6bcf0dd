from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        counts = {
            (BOS,): Counter(hot=7, tea=1),
            ("hot",): Counter(tea=3, soup=2, bath=1, sun=1),
        }
        vocabulary = {"hot", "tea", "soup", "bath", "sun", "jam", "ice", "snow", UNK, EOS}
        every_word = {("a", "a"): Counter({"a": 2, UNK: 1, EOS: 1})}
    """,
    cases=(
        Case(
            'absolute_discounting(counts, vocabulary, 0.5)("tea", ("hot",))',
            2.5 / 7,
            "(3 − 0.5) / 7",
        ),
        Case(
            'absolute_discounting(counts, vocabulary, 0.5)("ice", ("hot",))',
            1 / 21,
            "four seen words free 4 × 0.5 = 2 of the 7, and 10 − 4 = 6 unseen words share it",
        ),
        Case(
            'absolute_discounting(counts, vocabulary, 0.8)("tea", (BOS,))',
            0.025,
            "(1 − 0.8) / 8",
        ),
        Case(
            "[absolute_discounting(counts, vocabulary, 0.8)(w, (BOS,)) for w in (UNK, EOS)]",
            [0.025, 0.025],
            "two seen words free 1.6 of the 8, and UNK and EOS are among the 8 that share it",
        ),
        Case(
            'absolute_discounting(counts, vocabulary, 0.5)("tea", ("jam",))',
            0.1,
            "this context was never seen, so each word gets 1/V",
            law="unseen-context",
        ),
        Case(
            '[absolute_discounting(counts, vocabulary, 0.5)(BOS, h) for h in [("hot",), ("jam",)]]',
            [0, 0],
            "BOS is never predicted, in a seen context or an unseen one",
            law="start-marker-predicted",
        ),
        Case(
            'absolute_discounting(every_word, {"a", UNK, EOS}, 0.5)("a", ("a", "a"))',
            0.5,
            "all three words were seen in this context, so nothing is discounted: 2 / 4",
            law="every-word-seen",
        ),
        Case(
            "sum(absolute_discounting(counts, vocabulary, 0.3)(w, (BOS,)) for w in vocabulary)",
            1.0,
            "a distribution sums to one over the vocabulary",
            law="does-not-sum-to-one",
            always=True,
        ),
    ),
    mistakes={
        "seen-not-discounted": "Seen words keep their whole count, so the unseen words are paid "
        "with probability that nobody gave up. Take the discount from each seen count.",
        "discount-is-a-share": "You take a share of each count. The discount is absolute: the "
        "same amount comes off a count of 1 and a count of 100.",
        "unseen-words-discounted": "Unseen words get nothing, or less than nothing. They pay no "
        "discount: they share what the seen words paid.",
        "freed-miscounted": "The freed count is wrong. Each different word after the context pays "
        "the discount once, so it is D × T(h).",
        "freed-not-shared": "Each unseen word gets all of the freed probability. Divide it among "
        "the V − T(h) of them.",
        "shared-with-seen-words": "You divide the freed probability by V. Here only the unseen "
        "words receive it, and there are V − T(h) of them.",
        "markers-counted-twice": "Your V is too large. This time the vocabulary already has UNK "
        "and EOS, so V is just its size.",
        "unknown-word-gets-nothing": "UNK gets no probability, so one strange word makes a whole "
        "text impossible. Treat it like any other word of the vocabulary.",
        "start-marker-predicted": "You treat BOS as a word that can be predicted. Give it "
        "probability 0 before you look at the context.",
        "unseen-context": "A context that was never seen is not handled. Its c(h) is 0, so you "
        "cannot divide by it: give every word 1/V.",
        "every-word-seen": "When every word was seen after a context, nobody receives what you "
        "take, and the probabilities sum to less than 1. Leave such a context undiscounted.",
        "does-not-sum-to-one": "Your probabilities do not sum to 1. The unseen words must get "
        "exactly what the seen words lose, and both are shares of the same c(h).",
        "function-not-returned": "absolute_discounting must hand back a function. If the error "
        "says that something is not callable, end with the inner function's name after `return`, "
        "with no brackets.",
    },
    hints=Hints(
        idea="Think in counts, and divide by c(h) last. Each seen word puts D into a pot, and the "
        "unseen words split the pot.",
        formula="A seen word has (c(h, w) − D) / c(h). An unseen one has D T / (c(h) (V − T)), "
        "where T is the number of different words seen after h.",
        outline="""
            1. Make a dict from each context to the sum of its counts.
            2. In an inner function, deal with BOS first, and then with an unseen context.
            3. Find T. If it equals V, give the maximum-likelihood estimate.
            4. Otherwise use the formula for a seen word or the one for an unseen word.
            5. Return the inner function itself.
        """,
    ),
    forbidden=("lmlib.NgramModel", "lmlib.ngram.flat", "nltk.lm"),
)
