from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.words import BOS, EOS

CHECK = PublicCheck(
    cases=(
        Case(
            'ngrams(["owls", "hunt"], 2)',
            [((BOS,), "owls"), (("owls",), "hunt"), (("hunt",), EOS)],
            "two words and the end marker are predicted, each from the one token before it",
        ),
        Case(
            'ngrams(["owls", "hunt"], 3)',
            [((BOS,), "owls"), ((BOS, "owls"), "hunt"), (("owls", "hunt"), EOS)],
            "only one token comes before the first word, so its context is short",
        ),
        Case(
            'ngrams(["owls", "hunt"], 1)',
            [((), "owls"), ((), "hunt"), ((), EOS)],
            "a unigram has no context",
        ),
        Case(
            'ngrams(["no", "no", "no"], 2)',
            [((BOS,), "no"), (("no",), "no"), (("no",), "no"), (("no",), EOS)],
            "a repeated n-gram is listed each time",
        ),
        Case(
            "ngrams([], 3)",
            [((BOS,), EOS)],
            "even an empty sentence has to end",
        ),
        Case(
            '[type(context).__name__ for context, word in ngrams(["owls"], 2)]',
            ["tuple", "tuple"],
            "contexts will be dictionary keys, and a list cannot be one",
            law="context-is-a-list",
        ),
    ),
    mistakes={
        "start-marker-predicted": "BOS appears as a predicted word. Every sentence has it, so "
        "there is nothing to predict: it belongs in contexts only.",
        "no-end-marker": "EOS is never predicted. Without it the model cannot tell where "
        "sentences stop.",
        "many-end-markers": "You add n − 1 end markers. A sentence ends once, so add exactly one "
        "whatever n is.",
        "many-start-markers": "You pad with n − 1 start markers, as some books do. This course "
        "uses one, so the first contexts are short.",
        "context-too-long": "Your contexts have n tokens. The n of an n-gram counts the "
        "predicted word, so its context has n − 1.",
        "negative-slice": "Contexts near the start come out empty. A slice that starts at a "
        "negative index counts from the end of the list: keep the start at 0 or more.",
        "short-contexts-dropped": "The first words of the sentence are never predicted. They "
        "have fewer than n − 1 tokens before them, so give them the shorter context.",
        "unigram-keeps-everything": "For n = 1 the context is the whole history. `x[-0:]` is "
        "all of x, not none of it.",
        "context-is-a-list": "Your contexts are not tuples. The next exercise uses them as "
        "dictionary keys, so convert each with tuple(...).",
    },
    hints=Hints(
        idea="Put the markers around the sentence first. Then every position but the first is "
        "one prediction, and its context is a slice that ends just before it.",
        formula="With tokens t[0] = BOS, …, t[m + 1] = EOS, prediction i = 1 … m + 1 is\n"
        "(t[max(0, i − n + 1)] … t[i − 1], t[i]).",
        outline="""
            1. Make a new list: BOS, the words, EOS.
            2. Loop over its positions, starting from 1.
            3. Slice out up to n − 1 tokens before the position, never starting below 0.
            4. Collect (that slice as a tuple, the token at the position).
        """,
    ),
    forbidden=("nltk.ngrams", "nltk.everygrams", "nltk.lm"),
)
