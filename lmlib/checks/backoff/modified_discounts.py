from lmlib.checks.spec import Case, Hints, PublicCheck

REFUSED = "a ValueError with a message"

CHECK = PublicCheck(
    given="""
        def outcome(N):
            try:
                return modified_discounts(N)
            except ValueError as error:
                return "a ValueError with a message" if str(error) else "a bare ValueError"
    """,
    cases=(
        Case(
            "modified_discounts(Counter({1: 60, 2: 20, 3: 10, 4: 5, 9: 2}))",
            (0.6, 1.1, 1.8),
            "Y = 60/100, so D1 = 1 − 2 × 0.6 × 20/60, D2 = 2 − 3 × 0.6 × 10/20 and "
            "D3+ = 3 − 4 × 0.6 × 5/10",
        ),
        Case(
            "modified_discounts(Counter({1: 4, 2: 2, 3: 1}))",
            (0.5, 1.25, 3),
            "Y = 4/8, so D1 = 1 − 2/4 and D2 = 2 − 1.5/2. N₄ is 0, which is allowed: D3+ = 3 − 0",
        ),
        Case(
            "outcome(Counter({1: 9, 2: 1}))",
            REFUSED,
            "no n-gram occurs three times, so D3+ would divide by 0",
            law="undefined-discount",
        ),
        Case(
            "[outcome(Counter({1: 9, 3: 1})), outcome(Counter({2: 4, 3: 1}))]",
            [REFUSED, REFUSED],
            "N₂ is 0 in the first, and N₁ in the second",
            law="undefined-discount",
        ),
        Case(
            "outcome(Counter({1: 2, 2: 1, 3: 4, 4: 1}))",
            REFUSED,
            "Y = 2/4, so D2 = 2 − 3 × 0.5 × 4/1 = −4",
            law="negative-discount",
        ),
        Case(
            "outcome(Counter({1: 4, 2: 2, 3: 2, 4: 3}))",
            REFUSED,
            "Y = 4/8, so D3+ = 3 − 4 × 0.5 × 3/2 = 0, which would free nothing",
            law="zero-discount",
        ),
    ),
    mistakes={
        "undefined-discount": "When N₁, N₂ or N₃ is 0 a discount is undefined. A division error "
        "does not tell the user why, and a made-up value hides it. Test first, and raise "
        "ValueError with a message.",
        "negative-discount": "A discount comes out negative and you do not say so. Returning "
        "it gives negative probabilities, and clipping it hides the trouble: raise ValueError.",
        "zero-discount": "A discount of exactly 0 gets through. It frees nothing, so unseen "
        "words could get probability 0. Refuse it too.",
        "no-message": "Your ValueError has no message. Tell the user what is wrong with the text.",
        "refuses-too-much": "You refuse a text whose N₄ is 0. Nothing divides by N₄, so the "
        "discounts are still defined.",
        "wrong-y": "Your Y is off. It is N₁ / (N₁ + 2 N₂), the same for all three discounts.",
        "wrong-factor": "The factor before Y is off. For count c it is c + 1.",
        "n3-is-three-or-more": "You add up the counts of counts from 3 or 4 upwards. D3+ is "
        "used for all large counts, but it is estimated from exactly N₃ and exactly N₄.",
    },
    hints=Hints(
        idea="The three formulas are one formula, for c = 1, 2 and 3. Check what you will "
        "divide by before you use it, and check the results afterwards.",
        formula="Y = N₁ / (N₁ + 2 N₂).\nThe discount for count c is c − (c + 1) Y N[c + 1] / N[c].",
        outline="""
            1. If any of the first three counts of counts is 0, raise ValueError("...").
            2. Work out Y, and then the three discounts.
            3. If the smallest is not above 0, raise ValueError("...").
            4. Return the three.
        """,
    ),
    forbidden=("lmlib.ngram",),
)
