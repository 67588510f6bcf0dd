from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    cases=(
        Case(
            "good_turing({1: 5, 2: 2, 3: 1}, 25, 5)",
            {0: 0.16, 1: 0.64, 2: 1.2, 3: 2.4},
            "5/25, 2 × 2/5, 3 × 1/2, and 3 stays because N₄ = 0; Σ N_c c* = 5 + 4 + 3 + 3 = 15 "
            "and N = 12, so scale by 12/15",
        ),
        Case(
            "good_turing({1: 9, 2: 2, 3: 1}, 10, 1)",
            {0: 0.72, 1: 16 / 45, 2: 1.6, 3: 2.4},
            "9/10 and 2 × 2/9, while 2 and 3 are above the limit and stay; Σ N_c c* = "
            "9 + 4 + 4 + 3 = 20 and N = 16, so scale by 16/20",
        ),
        Case(
            "good_turing({4: 1, 1: 4, 2: 1}, 8, 5)",
            {0: 5 / 12, 1: 5 / 12, 2: 5 / 3, 4: 10 / 3},
            "4/8 and 2 × 1/4, while 2 and 4 stay because N₃ = N₅ = 0; Σ N_c c* = "
            "4 + 2 + 2 + 4 = 12 and N = 10, so scale by 10/12",
        ),
        Case(
            "good_turing({1: 4}, 10, 5)",
            {0: 0.2, 1: 0.5},
            "every count is one: 4/10, and 1 stays because N₂ = 0; Σ N_c c* = 4 + 4 = 8 and "
            "N = 4, so scale by 4/8",
            law="gap-in-counts",
        ),
        Case(
            "good_turing({2: 2}, 5, 5)",
            {0: 0.16, 2: 1.6},
            "nothing occurs once, so 1/5, and 2 stays; Σ N_c c* = 1 + 4 = 5 and N = 4, so scale "
            "by 4/5",
            law="no-singletons",
        ),
    ),
    mistakes={
        "gap-in-counts": "A count with N_(c+1) = 0 is not handled. The formula would make n-grams "
        "that you have seen impossible, and all of them if every count is one. Leave such a count "
        "as it is until the scaling.",
        "skips-over-gap": "Where N_(c+1) = 0 you use the next count that does occur. The formula "
        "is about c + 1 exactly: without it, the count stays as it is.",
        "no-singletons": "A text in which nothing occurs once is not handled. N₁ = 0 would make "
        "every unseen n-gram impossible, so use 1 in its place.",
        "unseen-mass-not-shared": "Your entry for 0 is for all the unseen n-grams together. It "
        "should be the count of each one: N₁ / N₀.",
        "limit-ignored": "You use the formula above the limit, where the N_c are too small to "
        "trust. Those counts stay as they are until the scaling.",
        "limit-off-by-one": "The limit itself is left out. The formula applies for c ≤ limit.",
        "multiplies-by-c": "You multiply by c. The tokens being shared out belong to n-grams that "
        "occur c + 1 times, so the factor is c + 1.",
        "ratio-upside-down": "Your ratio is upside down. The occurrences come from the N_(c+1) "
        "n-grams above, and are shared among the N_c.",
        "not-scaled": "Step 3 is missing. Your counts add up to more than N, so as probabilities "
        "they would sum to more than 1.",
        "factor-upside-down": "Your factor in step 3 is upside down, and moves the total further "
        "from N. Multiply by N, the total that you want, and divide by the total that you have.",
        "unseen-left-out-of-scaling": "The unseen n-grams are left out of step 3. Their N₀ × c* "
        "is part of the total, and their c* is scaled like the rest.",
        "total-not-weighted": "Your total counts each c* once. There are N_c n-grams with that "
        "adjusted count, so add up N_c × c*.",
        "probabilities": "These are probabilities, c* / N. Return counts: scale them so that "
        "Σ N_c c* is N, not 1.",
    },
    hints=Hints(
        idea="Make the table of the worked example in two passes: first every unscaled c*, then "
        "one factor for them all.",
        formula="The factor is N / A. The real total N is Σ c × N_c. The adjusted total A is "
        "Σ N_c × c*, with the c* of steps 1 and 2, over the counts in `sizes` and c = 0 too.",
        outline="""
            1. Start a new dict with the entry for 0, allowing for 1 to be absent from `sizes`.
            2. For each c in `sizes`, use the formula if c is within the limit and c + 1 is also
               there. Otherwise keep c.
            3. Add up the real tokens, and the adjusted ones, not forgetting the unseen n-grams.
            4. Multiply every entry by real / adjusted.
        """,
    ),
    forbidden=("lmlib.ngram.flat", "nltk.SimpleGoodTuringProbDist"),
)
