from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.words import EOS, UNK

CHECK = PublicCheck(
    given="""
        counts = {("hot",): Counter(tea=4, soup=1), ("very", "hot"): Counter(tea=2)}
        vocabulary = ["tea", "soup", UNK, EOS]
        smoothed = {
            ("hot",): {"tea": 0.65, "soup": 0.15, UNK: 0.1, EOS: 0.1},
            ("very", "hot"): {"tea": 1 / 2, "soup": 1 / 6, UNK: 1 / 6, EOS: 1 / 6},
        }
        def probability(word, context):
            return smoothed[context][word] if context in smoothed else 0.25
    """,
    cases=(
        Case(
            'adjusted_counts(("hot",), counts, probability, vocabulary)',
            {"tea": 3.25, "soup": 0.75, UNK: 0.5, EOS: 0.5},
            "c(h) = 4 + 1 = 5, so 5 × 0.65, 5 × 0.15, and 5 × 0.1 twice; they add up to 5 again",
        ),
        Case(
            'adjusted_counts(("very", "hot"), counts, probability, vocabulary)',
            {"tea": 1, "soup": 1 / 3, UNK: 1 / 3, EOS: 1 / 3},
            "c(h) = 2, so 2 × 1/2, and 2 × 1/6 three times",
        ),
        Case(
            'adjusted_counts(("cold",), counts, probability, vocabulary)',
            {"tea": 0, "soup": 0, UNK: 0, EOS: 0},
            "this context was never seen, so c(h) = 0 and each word has 0 × 0.25",
            law="unseen-context",
        ),
    ),
    mistakes={
        "seen-words-only": "The unseen words are missing, and they are where the counts went. "
        "Loop over the vocabulary, not over the words that followed the context.",
        "not-scaled": "These are still probabilities. Multiply each by c(h) to make it a count.",
        "own-count": "You multiply by the word's own count, c(h, w). A probability is a share of "
        "the whole context, so multiply by c(h).",
        "context-types": "You multiply by the number of different words after the context. c(h) "
        "is the sum of their counts.",
        "all-contexts": "You multiply by the total of every context. P(w | h) is a share of this "
        "context's total alone.",
        "unseen-context": "A context that was never seen is not handled. Its c(h) is 0, so every "
        "word of the vocabulary has an adjusted count of 0.",
        "rounded": "You round the counts. An unseen word's is often tiny, and thousands of tiny "
        "counts add up, so keep the fractions.",
        "arguments-swapped": "The model is asked the wrong way round. It takes the word first and "
        "the context second.",
    },
    hints=Hints(
        idea="Maximum likelihood turns a count into a probability by dividing. Undo that division.",
        formula="c*(h, w) = c(h) × P(w | h), where c(h) is the sum of the context's real counts.",
        outline="""
            1. Look up the context's counts, allowing for it to be absent, and add them up.
            2. For each word of the vocabulary, ask the model for its probability.
            3. Return a dict from each word to the product of the two.
        """,
    ),
)
