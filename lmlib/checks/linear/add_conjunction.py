from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="train = [[1, 2], [0, 3], [1, 2], [0, 2]]",
    cases=(
        Case(
            "add_conjunction(train, train, (0, 1), 4)",
            ([[1, 2, 5], [0, 3, 6], [1, 2, 5], [0, 2, 7]], 8),
            "4 is kept for unseen pairs; (1, 2) is 5, (0, 3) is 6 and (0, 2) is 7; so 8 ids in all",
        ),
        Case(
            "add_conjunction(train, [[0, 2], [1, 3]], (0, 1), 4)",
            ([[0, 2, 7], [1, 3, 4]], 8),
            "`train` numbers (1, 2), (0, 3) and (0, 2) as 5, 6 and 7. It never has (1, 3): id 4",
        ),
        Case(
            "add_conjunction([[0, 2, 5], [0, 3, 5]], [[0, 4, 5], [1, 2, 5]], (0, 2), 9)",
            ([[0, 4, 5, 10], [1, 2, 5, 9]], 11),
            "columns 0 and 2 of the training rows hold one pair, (0, 5), which is 10. Unseen is 9",
        ),
    ),
    mistakes={
        "learns-from-rows": "You take pairs from `rows`. Only `train` decides which features "
        "exist, so that an id means the same in every text.",
        "ids-overlap": "Your numbering starts in the wrong place. Ids below F are taken, and F is "
        "for unseen pairs, so the first pair of `train` is F + 1.",
        "repeats-renumbered": "A pair gets a new number when it occurs again. Number it only the "
        "first time.",
        "wrong-order": "Your pairs are numbered in another order. Use the order in which they "
        "first occur in `train`; a set does not keep it, but a dict does.",
        "pairs-collide": "Different pairs share an id, as 1 + 2 and 0 + 3 would. Use the tuple "
        "of the two features as the key.",
        "unseen-pair": "A pair that is not in `train` is mishandled. It gets the id F.",
        "wrong-count": "The new number of features is wrong. Count the F old ones, the one for "
        "unseen pairs, and each distinct pair of `train`.",
        "count-missing": "You return only the rows. Return a pair: the rows, and the new number "
        "of features.",
        "columns-ignored": "You always join the same columns. `columns` says which two to use.",
        "old-features-dropped": "The old features are gone. Keep them and add the new one at the "
        "end: they are all that the model has when a pair is unseen.",
    },
    hints=Hints(
        idea="This is a vocabulary again, of pairs: choose it from the training rows, keep one "
        "id for the unknown, and then look up the pair of each of `rows` in it.",
        formula="The k-th distinct pair of `train`, for k = 1, 2, …, has the id F + k. With K "
        "such pairs there are F + 1 + K features.",
        outline="""
            1. Start an empty dict from pairs to ids.
            2. Go through `train`, giving each pair that is new the next id.
            3. Copy each of `rows`, adding its pair's id, or F if it has none.
            4. Return the copies and the new number of features.
        """,
    ),
)
