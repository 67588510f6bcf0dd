import math

from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        vocabulary = {"tea", "please", UNK, EOS}
        def uniform(word, history):
            return 1 / 4
        def unigram(word, history):
            return {"tea": 1 / 2, "please": 0.0, UNK: 1 / 8, EOS: 3 / 8}[word]
        def bigram(word, history):
            rows = {
                BOS: {"tea": 1 / 2, "please": 1 / 8, UNK: 1 / 4, EOS: 1 / 8},
                "tea": {"tea": 1 / 8, "please": 1 / 2, UNK: 1 / 8, EOS: 1 / 4},
                "please": {"tea": 1 / 8, "please": 1 / 8, UNK: 1 / 4, EOS: 1 / 2},
                UNK: {"tea": 1 / 2, "please": 1 / 4, UNK: 1 / 8, EOS: 1 / 8},
            }
            return rows[history[-1]][word]
        def by_history(word, history):
            return {(BOS,): 0.5, (BOS, "tea"): 0.2}[history]
        def tiring(word, history):
            return 1 / len(history)
    """,
    cases=(
        Case(
            'log_likelihood([["tea", "please"], ["tea"]], uniform, vocabulary)',
            (5 * math.log(1 / 4), 5),
            "three words and two end markers are N = 5 predictions: L = 5 × ln 1/4",
        ),
        Case(
            'log_likelihood([["tea", "please"], ["tea"]], bigram, vocabulary)',
            (math.log(1 / 64), 5),
            "the sentences have 1/2 × 1/2 × 1/2 and 1/2 × 1/4: L = ln 1/64",
        ),
        Case(
            'log_likelihood([["tea", "cocoa"]], unigram, vocabulary)',
            (math.log(3 / 128), 3),
            "cocoa is scored as UNK: L = ln (1/2 × 1/8 × 3/8)",
        ),
        Case(
            'log_likelihood([["cocoa", "please"]], bigram, vocabulary)',
            (math.log(1 / 32), 3),
            "cocoa is UNK in the history of please too: L = ln (1/4 × 1/4 × 1/2)",
        ),
        Case(
            'log_likelihood([["tea", "tea", "tea"], []], tiring, vocabulary)',
            (-math.log(24), 5),
            "the histories have 1, 2, 3 and 4 tokens, and the empty sentence's EOS has just BOS: "
            "L = ln (1 × 1/2 × 1/3 × 1/4 × 1)",
            law="wrong-history",
        ),
        Case(
            'log_likelihood([["please", "tea"], ["tea"]], unigram, vocabulary)',
            (-math.inf, 5),
            "please has probability 0, and there are still 5 predictions",
            law="zero-probability",
        ),
        Case(
            'log_likelihood([["tea"] * 599], uniform, vocabulary)',
            (600 * math.log(1 / 4), 600),
            "L = 600 × ln 1/4",
            law="underflow",
        ),
        Case(
            'log_likelihood([["tea"]], by_history, vocabulary)',
            (math.log(0.1), 2),
            "this model looks the history up in a dict: L = ln (0.5 × 0.2)",
        ),
    ),
    mistakes={
        "unknown-skipped": "You skip words outside the vocabulary. That flatters the model, "
        "which is never asked the questions that it cannot answer. Score each one as UNK.",
        "unknown-not-replaced": "The model is given a word outside its vocabulary. Replace such "
        "words with UNK first, so that both the predicted word and later histories have UNK.",
        "start-marker-replaced": "BOS has turned into UNK, because it is not in the vocabulary. "
        "Replace the unknown words first, and add the markers afterwards.",
        "start-marker-scored": "You score BOS too. It is certain, not predicted: it only "
        "starts the history.",
        "start-marker-counted": "Your N includes BOS, which is never predicted. A sentence of "
        "m words has m + 1 predictions.",
        "no-end-marker": "You do not score EOS. Where a sentence stops is a prediction too.",
        "end-marker-not-counted": "You score EOS but leave it out of N, so the model will look "
        "worse than it is. N counts the terms in the sum: m + 1 for a sentence of m words.",
        "wrong-history": "The history that you pass is not this sentence so far. It starts "
        "again as (BOS,) for each sentence, and grows by one word after each prediction.",
        "history-is-a-list": "You pass the history as a list. Models use it as a dictionary "
        "key, so it must be a tuple.",
        "wrong-base": "Your logarithms are in another base. Use the natural one, math.log.",
        "already-averaged": "You divide by N. Return the sum and N side by side: dividing is "
        "the next exercise's job.",
        "zero-probability": "A probability of 0 is not handled. It makes L equal to -math.inf, "
        "and N still counts every prediction, so do not skip it, replace it or stop early.",
        "underflow": "You multiply first and take the log at the end. A long product rounds to "
        "0.0, so add up logarithms instead.",
    },
    hints=Hints(
        idea="This is notebook 1's chain rule, once for each sentence. Two things are new: "
        "unknown words become UNK before anything else, and you count as you add.",
        formula="L = Σ ln P(w | history) over every word and every EOS.\n"
        "N = the number of terms in that sum = words + sentences.",
        outline="""
            1. Start L and N at 0.
            2. For each sentence, make a copy with UNK for each word outside the vocabulary.
            3. Walk along the copy and then EOS, with a history that starts as BOS alone.
            4. At each step add 1 to N, and add the log to L: -math.inf for a probability of 0.
        """,
    ),
    forbidden=("lmlib.FunctionModel",),
)
