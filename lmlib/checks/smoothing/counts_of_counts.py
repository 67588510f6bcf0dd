from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    cases=(
        Case(
            'counts_of_counts({("hot",): Counter(tea=3, soup=2, bath=1, sun=1)})',
            {1: 2, 2: 1, 3: 1},
            "bath and sun occur once, soup twice and tea three times",
        ),
        Case(
            'counts_of_counts({("hot",): Counter(tea=2, sun=1), ("iced",): Counter(tea=2)})',
            {1: 1, 2: 2},
            "hot tea and iced tea are different bigrams, and each occurs twice",
        ),
        Case(
            "counts_of_counts({(): Counter(a=1, b=4, c=4, d=4)})",
            {1: 1, 4: 3},
            "nothing occurs 2 or 3 times, so those counts have no entry",
        ),
        Case(
            'counts_of_counts({("a", "b"): Counter(c=500), ("b", "b"): Counter(c=1)})',
            {1: 1, 500: 1},
            "a large count is tallied like any other",
        ),
        Case("counts_of_counts({})", {}, "there are no n-grams to tally"),
    ),
    mistakes={
        "tallies-contexts": "You tally each context's total, c(h). N_c is about single n-grams, "
        "so tally each c(h, w).",
        "merges-contexts": "You merge a word's counts from different contexts. The same word "
        "after another context is another n-gram.",
        "tokens-for-types": "Your entries are c × N_c, a number of tokens. Each n-gram adds 1 to "
        "its entry, however often it occurs.",
        "tallies-words": "Your keys are words. The things to tally are the counts, which are the "
        "values of each inner dict.",
        "once-per-context": "Equal counts in one context are tallied only once. Every n-gram "
        "adds 1.",
        "overwrites": "Each context replaces what earlier ones contributed. Add to the tally: a "
        "plain dict's update overwrites, where a Counter's adds.",
        "zero-entries": "You have entries whose N_c is 0. Keep only the counts that occur.",
    },
    hints=Hints(
        idea="Forget the words. Write all the counts in one long list, and count that list.",
        formula="N_c is the number of pairs (h, w) with c(h, w) = c.",
        outline="""
            1. Start an empty Counter.
            2. Go through the contexts, and through each one's counts.
            3. For each count c, add 1 to the entry for c.
        """,
    ),
    forbidden=("lmlib.NgramCounts", "nltk.FreqDist.r_Nr"),
)
