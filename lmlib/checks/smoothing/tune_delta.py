from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        perplexities = {
            "train": {1: 80, 0.1: 40, 0.01: 30, 0.001: 25, 0: 20},
            "valid": {1: 90, 0.1: 60, 0.01: 70, 0.001: 85, 0: math.inf},
            "test": {1: 95, 0.1: 66, 0.01: 64, 0.001: 88, 0: math.inf},
        }
        def measure(delta, learn_from, score_on):
            if score_on in learn_from:  # A model flatters the text that it learned from.
                return perplexities["train"][delta]
            return perplexities[score_on][delta] * (1 if learn_from == "train" else 0.9)
        def enormous(delta, learn_from, score_on):
            return 1e9 * measure(delta, learn_from, score_on)
    """,
    cases=(
        Case(
            'tune_delta([1, 0.1, 0.01, 0.001], measure, "train", "valid", "test")',
            (0.1, 66),
            "the lowest validation perplexity is 60, at δ = 0.1, and that model scores 66 on test",
        ),
        Case(
            'tune_delta([0.01, 1, 0, 0.1], measure, "train", "valid", "test")',
            (0.1, 66),
            "validation gives 70, 90, ∞ and 60: the best can come after a worse one",
        ),
        Case(
            'tune_delta([0.01, 0.001, 1], measure, "train", "valid", "test")',
            (0.01, 64),
            "validation gives 70, 85 and 90, so the first is best",
        ),
        Case(
            'tune_delta([1], enormous, "train", "valid", "test")',
            (1, 95e9),
            "the only candidate wins, however bad it is",
            law="starting-value",
        ),
        Case(
            'tune_delta([0], measure, "train", "valid", "test")',
            (0, float("inf")),
            "the only candidate wins, even with an infinite perplexity",
            law="starting-value",
        ),
    ),
    mistakes={
        "tunes-on-train": "You choose δ on the training text. Nothing there is unseen, so the "
        "least smoothing always wins. Score the candidates on `valid`.",
        "tunes-on-test": "You choose δ on the test text, so the figure that you report includes "
        "the winner's luck. Choose on `valid`, and score `test` only once the choice is made.",
        "wrong-direction": "You choose the highest perplexity. Perplexity measures surprise, so "
        "lower is better.",
        "learns-from-held-out": "A model learns from something other than `train` alone. The order "
        "of the arguments is measure(delta, learn_from, score_on).",
        "reports-validation": "You report the winner's validation perplexity. It won partly by "
        "suiting that text, so report its perplexity on `test`.",
        "reports-another-model": "The perplexity that you report belongs to a different δ from "
        "the one that you chose. Measure the chosen one on `test`.",
        "stops-early": "You stop as soon as the perplexity rises. The candidates are in no "
        "particular order, so try them all.",
        "returns-position": "You return the best candidate's position in the list. Return δ "
        "itself.",
        "starting-value": "No candidate beats the value that your search starts from. Start from "
        "the first candidate, or let min(..., key=...) do the search.",
    },
    hints=Hints(
        idea="Each of the three texts has one job: one is learned from, one chooses, and one is "
        "looked at only after the choice.",
        formula="δ* is the δ with the lowest validation perplexity. Return δ*, and the test "
        "perplexity of the model with δ*.",
        outline="""
            1. For each candidate, measure a model that learns from train and is scored on valid.
            2. Pick the candidate with the lowest result (min takes a `key`).
            3. Measure that candidate once more, scoring on test, and return the pair.
        """,
    ),
)
