from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    cases=(
        Case(
            "em_step([[0.3, 0.1]], [0.5, 0.5])",
            (5, [0.75, 0.25]),
            "the mixture gives 0.15 + 0.05 = 0.2, so the perplexity is 5 and the "
            "responsibilities are 0.15/0.2 and 0.05/0.2",
        ),
        Case(
            "em_step([[0.3, 0.1], [0.0, 0.2]], [0.5, 0.5])",
            (50**0.5, [0.375, 0.625]),
            "the mixture gives 0.2 and 0.1, and √(5 × 10) = 7.07. The responsibilities are "
            "(0.75, 0.25) and (0, 1), and the new weights are their means",
        ),
        Case(
            "em_step([[0.5, 0.1, 0.24], [0.1, 0.1, 0.1]], [0.2, 0.3, 0.5])",
            (40**0.5, [0.3, 0.21, 0.49]),
            "the mixture gives 0.1 + 0.03 + 0.12 = 0.25, and then 0.1, and √(4 × 10) = 6.32. "
            "The responsibilities are (0.4, 0.12, 0.48) and (0.2, 0.3, 0.5)",
        ),
        Case(
            "em_step([[0.01, 0.01]] * 400, [0.9, 0.1])",
            (100, [0.9, 0.1]),
            "both models give every word 1/100, so there is no reason to move the weights",
        ),
    ),
    mistakes={
        "mixes-logs": "You average the models' log probabilities. That is a geometric mean: it "
        "does not sum to 1, and one model's 0 vetoes the word. Average the probabilities, and "
        "take the log afterwards.",
        "responsibility-ignores-weights": "Your responsibilities leave out the present weights. "
        "A model's share of a word is λ × its probability, over the mixture's probability.",
        "normalised-at-the-end": "You add up λ × P over the words and normalise once, so likely "
        "words count for more. Each word has one vote: divide by its own mixture probability.",
        "winner-takes-all": "You give each word wholly to its best model. EM shares it out.",
        "weights-not-averaged": "Your new weights do not sum to 1. Divide each model's total "
        "responsibility by the number of words.",
        "perplexity-after-the-step": "You report the perplexity with the new weights. Report it "
        "with the weights that you were given.",
        "not-a-perplexity": "The first result should be the perplexity: exp of minus the mean "
        "natural log of the mixture's probabilities.",
        "underflow": "You multiply the probabilities, and a long product rounds to 0. Add their "
        "logarithms instead.",
    },
    hints=Hints(
        idea="For each word, the mixture's probability is a sum with one term for each model. "
        "A model's responsibility is the fraction of that sum which its term makes up.",
        formula="mᵢ = Σₖ λₖ × rows[i][k], and perplexity = exp(−(1/N) Σᵢ ln mᵢ).\n"
        "The new λₖ = (1/N) Σᵢ λₖ × rows[i][k] / mᵢ.",
        outline="""
            1. Start a total of logs, and a new list with a total for each model.
            2. For each row, multiply each probability by its weight, and add those up.
            3. Add the log of that sum to the first total, and each term's fraction to its model's.
            4. Divide the totals by the number of rows, and turn the first into a perplexity.
        """,
    ),
    forbidden=("lmlib.Mixture",),
)
