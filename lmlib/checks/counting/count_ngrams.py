from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        pairs = [(("we",), "row"), (("we",), "sail"), (("they",), "row"), (("we",), "row")]
    """,
    cases=(
        Case(
            "count_ngrams(pairs)",
            {("we",): {"row": 2, "sail": 1}, ("they",): {"row": 1}},
            "we is followed by row twice and sail once; they is followed by row once",
        ),
        Case(
            'count_ngrams([(("up", "we"), "go"), (("off", "we"), "go"), ((), "go")])',
            {("up", "we"): {"go": 1}, ("off", "we"): {"go": 1}, (): {"go": 1}},
            "a context is a key just as it comes, whatever its length",
        ),
        Case(
            "count_ngrams(iter(pairs))",
            {("we",): {"row": 2, "sail": 1}, ("they",): {"row": 1}},
            "an iterator gives the same pairs as a list, but only once",
            law="reads-twice",
        ),
        Case("count_ngrams([])", {}, "nothing was seen"),
    ),
    mistakes={
        "counts-types": "Every count is 1. Add one for each occurrence, not only for the first.",
        "forgets-earlier-words": "Each context keeps only its last word. Make a context's "
        "Counter the first time that you meet the context, and not again.",
        "one-shared-counter": "All contexts have the same counts, because they share one "
        "Counter. Each context needs a new one.",
        "counts-letters": "You are counting letters. Counter.update(word) loops over the "
        "string; add 1 to the word's own count instead.",
        "flat-counts": "Your keys are whole n-grams. Nest them: first by context, then by word.",
        "cuts-the-context": "Different contexts are being merged. Use the whole tuple as the key.",
        "reads-twice": "Your code works on a list but not on an iterator, which is empty the "
        "second time round. Go through `pairs` once.",
    },
    hints=Hints(
        idea="The result is a dictionary of tallies, one tally for each context. One pass over "
        "the pairs fills them all.",
        formula="counts[h][w] = the number of pairs equal to (h, w)",
        outline="""
            1. Start with an empty dict.
            2. For each (context, word): if the context is new, give it a new Counter().
            3. Add 1 to that Counter's entry for the word.
        """,
    ),
    forbidden=("lmlib.NgramCounts", "nltk.ConditionalFreqDist", "nltk.lm"),
)
