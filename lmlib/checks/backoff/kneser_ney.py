from lmlib.checks.backoff._work import tables_scanned
from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        counts = {
            (): Counter({"rice": 1, "fish": 2, "fried": 3, EOS: 4}),
            (BOS,): Counter(fried=4, fish=1),
            ("fried",): Counter(rice=2, fish=2),
            (BOS, "fried"): Counter(rice=3, fish=1),
        }
        summaries = {
            (): (10, 0.4), (BOS,): (5, 0.4), ("fried",): (4, 0.6), (BOS, "fried"): (4, 0.7)
        }
        discounts = [(0.5, 1.0, 1.25), (0.6, 1.2, 1.4), (0.8, 1.5, 2.0)]
        vocabulary = ["rice", "fish", "fried", EOS, UNK]
    """,
    tools={"tables_scanned": tables_scanned},
    cases=(
        Case(
            'kneser_ney("rice", (BOS, "fried"), counts, summaries, discounts, 5)',
            0.4446,
            "with no context, (1 − 0.5)/10 + 0.4 × 1/5 = 0.13. After fried, (2 − 1.2)/4 + "
            "0.6 × 0.13 = 0.278. After BOS fried, (3 − 2)/4 + 0.7 × 0.278",
        ),
        Case(
            "sum(kneser_ney(w, (BOS,), counts, summaries, discounts, 5) for w in vocabulary)",
            1,
            "the probabilities sum to 1 in every context, and the short one that starts a "
            "sentence is no exception",
        ),
        Case(
            'kneser_ney("fried", (BOS,), counts, summaries, discounts, 5)',
            0.622,
            "with no context, (3 − 1.25)/10 + 0.4 × 1/5 = 0.255. The context (BOS,) has one "
            "token, so it uses discounts[1]: (4 − 1.4)/5 + 0.4 × 0.255",
        ),
        Case(
            'kneser_ney("rice", (), counts, summaries, discounts, 5)',
            0.13,
            "(1 − 0.5)/10 + 0.4 × 1/5",
        ),
        Case(
            'kneser_ney(UNK, (BOS, "fried"), counts, summaries, discounts, 5)',
            0.0336,
            "UNK has no count and so no discount, and gets only 0.7 × 0.6 × 0.4 × 1/5",
        ),
        Case(
            'kneser_ney("rice", ("fish", "fried"), counts, summaries, discounts, 5)',
            0.278,
            "the context was never seen, so this is P(rice | fried) = (2 − 1.2)/4 + 0.6 × 0.13",
            law="unseen-context",
        ),
        Case(
            'tables_scanned(kneser_ney, "rice", (BOS, "fried"), counts, summaries, discounts, 5)',
            [],
            "this lists what your function loops over, sums or copies, and it needs only look-ups",
            law="scans-the-table",
            always=True,
        ),
        Case(
            'tables_scanned(kneser_ney, UNK, ("fish", "fried"), counts, summaries, discounts, 5)',
            [],
            "an unseen word and an unseen context need only look-ups too",
            law="scans-the-table",
            always=True,
        ),
    ),
    mistakes={
        "sentence-start": "Your model is wrong at the start of a sentence, where the context is "
        "shorter than the order allows. Use each ending h of the context once, with "
        "discounts[len(h)]: γ(h) was worked out from those, and no others make the sum 1.",
        "unseen-context": "A context that was never seen has no row and no total to divide by. "
        "It passes the question down unchanged: P(w | h) = P(w | h′).",
        "backs-off": "A seen word gets only its discounted count. Kneser–Ney interpolates: "
        "every word also gets γ(h) times its probability one order down.",
        "unseen-word-discounted": "You subtract a discount from a count of 0, and the result is "
        "negative. Only seen words give anything up.",
        "no-uniform": "Nothing lies below your unigrams, so a word with no count gets 0. Start "
        "from the uniform probability, 1/V.",
        "one-discount": "You take D1 from every count. A count of 2 gives up D2, and a count of "
        "3 or more gives up D3+.",
        "wrong-order": "You use the same order's discounts at every step. Each context h has "
        "discounts[len(h)].",
        "drops-newest-token": "You shorten the context from the wrong end. h′ is h without its "
        "oldest token, so every h is an ending of the context.",
        "orders-reversed": "You apply the orders from the longest to the shortest, so the "
        "unigrams have the last word. A loop must start at the empty context and work upwards.",
        "mixes-logs": "You add logarithms where the formula adds probabilities, which "
        "multiplies the two terms. Work with plain probabilities throughout.",
        "sums-a-row": "You go through a row of counts for one prediction. On Brown the unigram "
        "row has 12,237 entries, and the experiment makes most of a million predictions, so it "
        "would seem to hang. c(h) and γ(h) are ready in summaries[h].",
        "scans-the-table": "You go through every n-gram for one prediction. The result may be "
        "right, but scoring Brown would take hours. Look up summaries[h] and the one count "
        "that you need.",
    },
    hints=Hints(
        idea="Start with the uniform probability, and refine it with longer and longer endings "
        "of the context, as in the table worked by hand. Recursion works too.",
        formula="For a seen context h: new p = (c(h, w) − D) / c(h) + γ(h) × old p.\n"
        "D is 0 if c(h, w) is 0; otherwise it is the first, second or third of discounts[len(h)].",
        outline="""
            1. Start from 1/V.
            2. Let h be the last 0, 1, 2, ... tokens of the context, up to all of them. Beware
               that context[-0:] is the whole context.
            3. If h has no summary, leave the probability as it is.
            4. Otherwise look up the word's count and apply the formula.
        """,
    ),
    forbidden=("lmlib.ngram", "nltk.lm"),
)
