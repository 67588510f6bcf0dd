from collections import Counter

from lmlib.checks.attempt import Answer
from lmlib.checks.backoff._work import work_grows_in_step
from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.words import Context, Word


def scales_to_brown(answer: Answer) -> bool:
    """Try more and more contexts, and a longer and longer row of unigrams."""

    def run(words: list[Word]) -> object:
        counts: dict[Context, Counter[Word]] = {(word,): Counter({word: 2}) for word in words}
        counts[()] = Counter(words)
        return answer(counts, [(0.5, 1.0, 1.5)] * 2)

    return work_grows_in_step(run)


CHECK = PublicCheck(
    given="""
        counts = {(): Counter(a=1, b=1), ("a",): Counter(a=4, b=1), ("b", "a"): Counter(b=2)}
        discounts = [(0.5, 1.0, 1.25), (0.6, 1.2, 1.4), (0.8, 1.5, 2.0)]
    """,
    tools={"scales_to_brown": scales_to_brown},
    cases=(
        Case(
            "summarise_contexts({(): Counter(a=3, b=2, c=1, d=1)}, [(0.5, 0.5, 0.5)])",
            {(): (7, 2 / 7)},
            "the counts add up to 7, and four words give up 0.5 each: γ = 2/7",
        ),
        Case(
            "summarise_contexts({(): Counter(a=1, b=2, c=3, d=4)}, [(0.5, 1.0, 1.25)])",
            {(): (10, 0.4)},
            "the counts 1, 2, 3 and 4 give up 0.5 + 1 + 1.25 + 1.25 = 4, out of 10",
        ),
        Case(
            "summarise_contexts(counts, discounts)",
            {(): (2, 0.5), ("a",): (5, 0.4), ("b", "a"): (2, 0.75)},
            "each length of context has its own discounts: (0.5 + 0.5)/2, (1.4 + 0.6)/5 and 1.5/2",
        ),
        Case(
            "scales_to_brown(summarise_contexts)",
            True,
            "this counts your function's steps: four times the n-grams should take about four "
            "times as many, not sixteen",
            law="searches-for-each-context",
            always=True,
            long=True,
        ),
    ),
    mistakes={
        "one-discount": "You take D1 from every count. A count of 2 gives up D2, and a count of "
        "3 or more gives up D3+.",
        "discount-off-by-one": "Each count gets the next count's discount. The tuple starts at "
        "index 0, so D1 is at 0, D2 at 1 and D3+ at 2.",
        "large-counts-missed": "Counts above 3 give up nothing, or make your code fail. D3+ "
        "serves every count of 3 or more.",
        "wrong-order": "You use another order's discounts. Context h has discounts[len(h)].",
        "discount-per-token": "You take the discount once for each occurrence. Each different "
        "word gives it up once.",
        "not-a-share": "Your γ is the amount freed. Divide it by c(h) to make it a share.",
        "total-counts-types": "Your c(h) is the number of different words. Add up their counts.",
        "searches-for-each-context": "You repeat a long search or "
        "sum for each entry, which would take very long on Brown. One pass over counts[h] gives "
        "both numbers for h.",
    },
    hints=Hints(
        idea="Each context needs two sums over its own row: of the counts, and of what is taken "
        "from them.",
        formula="c(h) = Σ c(h, w), and γ(h) = (D1 × n₁ + D2 × n₂ + D3+ × n₃₊) / c(h), where n₁, "
        "n₂ and n₃₊ are how many words follow h once, twice, and three or more times.",
        outline="""
            1. For each context and its row, pick the three discounts by the context's length.
            2. Go through the row's counts, adding up the counts and their discounts.
            3. Store the first sum, and the second divided by the first.
        """,
    ),
    forbidden=("lmlib.ngram", "nltk.lm"),
)
