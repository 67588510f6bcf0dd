from lmlib.checks.backoff._work import tables_scanned
from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        counts = {
            (): Counter(a=8, b=4, c=3),
            ("a",): Counter(a=4, b=2, c=2),
            ("b",): Counter(a=3),
            ("c",): Counter(b=2, c=1),
            ("a", "c"): Counter(b=1, c=1),
            ("c", "b"): Counter(a=1),
        }
        totals = {(): 15, ("a",): 8, ("b",): 3, ("c",): 3, ("a", "c"): 2, ("c", "b"): 1}
    """,
    tools={"tables_scanned": tables_scanned},
    cases=(
        Case(
            'stupid_backoff("b", ("c",), counts, totals, 0.4)',
            2 / 3,
            "c b was seen, so the score is c(h, w) / c(h) = 2/3 with no penalty",
        ),
        Case(
            'stupid_backoff("c", ("b",), counts, totals, 0.4)',
            0.08,
            "b c is unseen, so drop one token: 0.4 × 3/15",
        ),
        Case(
            'stupid_backoff("c", ("c", "b"), counts, totals, 0.5)',
            0.05,
            "c b c and b c are both unseen, so drop two tokens: 0.5 × 0.5 × 3/15",
        ),
        Case(
            'stupid_backoff("b", ("b", "c"), counts, totals, 0.4)',
            0.4 * 2 / 3,
            "the context b c was never seen, so drop its oldest token, b: 0.4 × 2/3",
        ),
        Case(
            'stupid_backoff("b", (), counts, totals, 0.4)',
            4 / 15,
            "the context is already empty and nothing is dropped: 4/15",
        ),
        Case(
            'stupid_backoff("b", ("a", "c"), counts, totals, 0.4)',
            1 / 2,
            "a c b was seen, if only once, so nothing is dropped: 1/2",
        ),
        Case(
            'stupid_backoff("z", ("a",), counts, totals, 0.4)',
            0,
            "z is unseen even in the empty context",
        ),
        Case(
            'tables_scanned(stupid_backoff, "c", ("c", "b"), counts, totals, 0.4)',
            [],
            "this lists what your function loops over, sums or copies, and it needs only look-ups",
            law="scans-the-table",
            always=True,
        ),
    ),
    mistakes={
        "unseen-context": "A context that was never seen makes your code fail: it has no row, "
        "and its total would be 0. Test for it before you divide, and back off.",
        "gives-up-on-unseen-context": "You return 0 for a context that was never seen. A shorter "
        "one may know the word, so back off.",
        "unseen-context-is-free": "You drop a token of an unseen context without paying alpha. "
        "Here every dropped token costs the same.",
        "penalty-once": "You pay alpha once however far you back off. Pay it for each token.",
        "fixed-alpha": "You use 0.4 whatever `alpha` is. Use the argument.",
        "drops-newest-token": "You shorten the context from the wrong end. The token next to "
        "the word says most about it, so drop the oldest, context[0].",
        "no-unigrams": "You stop before the empty context. Its row, counts[()], holds the "
        "unigram counts, and is the last place to look.",
        "adds-every-order": "You add the lower orders' scores to a word that was seen. Backoff "
        "stops at the longest context that has the word.",
        "sums-a-row": "You go through a row of counts for one score. On Brown the unigram row "
        "has 12,237 entries, so that is very slow. Look up totals[h].",
        "scans-the-table": "You go through a whole table for one score, which would take hours "
        "on Brown. Use `h in counts`, counts[h][word] and totals[h].",
    },
    hints=Hints(
        idea="Try the whole context, then shorter and shorter endings of it. Stop at the first "
        "one that has been seen with this word.",
        formula="If h is the context without its first k tokens, and k is the smallest number "
        "for which c(h, w) > 0, the score is αᵏ × c(h, w) / c(h).",
        outline="""
            1. Let k run from 0 up to and including the length of the context.
            2. Slice off the first k tokens.
            3. If that context has a row, and the row has the word, return the score.
            4. If no k works, the score is 0.
        """,
    ),
    forbidden=("lmlib.ngram", "nltk.lm"),
)
