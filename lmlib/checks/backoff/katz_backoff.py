from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        unigram = {"a": 8 / 15, "b": 4 / 15, "c": 3 / 15}
    """,
    cases=(
        Case(
            "katz_backoff(Counter(a=3), unigram, 0.5)",
            (5 / 14, {"a": 5 / 6, "b": 4 / 42, "c": 3 / 42}),
            "after b in aaaababaaccbacb, a keeps 2.5/3 and frees 1/6. The unseen b and c hold "
            "7/15 of the lower order, so β = (1/6) / (7/15) = 5/14",
        ),
        Case(
            "katz_backoff(Counter(b=2, c=1), unigram, 0.8)",
            (1, {"a": 8 / 15, "b": 0.4, "c": 0.2 / 3}),
            "b keeps 1.2/3 and c keeps 0.2/3. That frees 1.6/3 = 8/15, and a holds 8/15 of the "
            "lower order, so β happens to be 1",
        ),
        Case(
            "katz_backoff(Counter(b=2, c=1), unigram, 0.5)",
            (5 / 8, {"a": 1 / 3, "b": 1 / 2, "c": 1 / 6}),
            "two seen letters free 2 × 0.5 / 3 = 1/3, all of it for a: β = (1/3) / (8/15)",
        ),
        Case(
            "katz_backoff(Counter(), unigram, 0.5)",
            (1, {"a": 8 / 15, "b": 4 / 15, "c": 3 / 15}),
            "a context that was never seen leaves everything to the lower order",
            law="unseen-context",
        ),
        Case(
            "katz_backoff(Counter(a=4, b=2, c=2), unigram, 0.5)",
            (0, {"a": 0.5, "b": 0.25, "c": 0.25}),
            "every letter follows a in aaaababaaccbacb, so nothing is taken: 4/8, 2/8, 2/8",
            law="every-word-seen",
        ),
        Case(
            'katz_backoff(Counter(a=2, b=1, c=1), {"a": 0.57, "b": 0.08, "c": 0.35}, 0.5)',
            (0, {"a": 0.5, "b": 0.25, "c": 0.25}),
            "every letter was seen, so nothing is taken: 2/4, 1/4, 1/4. In floating point, "
            "0.57 + 0.08 + 0.35 comes to 0.9999999999999999",
            law="float-tested-for-zero",
        ),
    ),
    mistakes={
        "weight-not-normalised": "Your β is the freed share γ itself, so the probabilities sum "
        "to less than 1. The unseen words hold only part of the lower order: divide by that part.",
        "normalised-over-seen": "You divide by the lower order's probability of the seen words. "
        "It is the unseen words that share what was freed, so divide by theirs.",
        "adds-to-seen-words": "Seen words get a part of the lower order as well, and nothing "
        "was taken to pay for it, so the total is above 1. In backoff a word gets its discounted "
        "count or its lower-order share, never both.",
        "interpolates": "You share what was freed among all the words. That is interpolation, "
        "which comes next. Katz gives it to the unseen words alone.",
        "no-discount": "The seen words keep their whole counts, which already add up to 1. "
        "Subtract the discount from each, to pay for the unseen words.",
        "discount-freed-once": "You count the discount once. Every different seen word gives it "
        "up, so multiply by the number of them.",
        "shared-equally": "The unseen words all get the same probability. Share in proportion "
        "to `lower`, so that a common word gets more.",
        "unseen-context": "A context that was never seen has a total of 0, which you cannot "
        "divide by. Deal with it first: β is 1, and the lower order decides.",
        "every-word-seen": "When every word was seen, no unseen word can take what you free, "
        "and β would divide by 0. Deal with that first: take no discount, and return β = 0.",
        "float-tested-for-zero": "You seem to decide that every word was seen from a sum of "
        "probabilities. Rounding can leave that sum a hair from 1, and what remains a hair from "
        "0. Test whether any word is unseen, not whether a float is 0.",
    },
    hints=Hints(
        idea="Split the vocabulary into seen and unseen words. The seen ones each give up D of "
        "their count. The unseen ones share exactly that much, in proportion to `lower`.",
        formula="γ = D × (number of seen words) / c(h), and β = γ / Σ lower[v] over unseen v.\n"
        "A seen word gets (c(h, w) − D) / c(h), and an unseen one β × lower[w].",
        outline="""
            1. Add up the counts, and list the words of `lower` that have no count.
            2. Return early if the total is 0, or if that list is empty.
            3. Work out γ, and then β, once.
            4. Give every word its probability, by the rule for its kind.
        """,
    ),
    forbidden=("lmlib.ngram", "nltk.lm"),
)
