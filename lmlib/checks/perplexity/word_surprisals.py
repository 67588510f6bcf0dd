import math

from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.words import EOS

CHECK = PublicCheck(
    given="""
        def logs(*probabilities):
            return [math.log(p) for p in probabilities]
    """,
    cases=(
        Case(
            'word_surprisals([["snow", "fell"]], logs(1 / 8, 1 / 2, 1 / 4))',
            [("snow", 3), ("fell", 1), (EOS, 2)],
            "1/8 is three halvings, 1/2 is one and 1/4 is two",
        ),
        Case(
            'word_surprisals([["go"], ["stop"]], logs(1 / 2, 1 / 4, 1 / 8, 1))',
            [("go", 1), (EOS, 2), ("stop", 3), (EOS, 0)],
            "the second sentence's scores start after the first one's EOS",
        ),
        Case(
            'word_surprisals([["no", "no"], []], logs(1 / 16, 1 / 2, 1 / 4, 1 / 10))',
            [("no", 4), ("no", 1), (EOS, 2), (EOS, math.log2(10))],
            "each occurrence has its own surprisal, an empty sentence has its EOS, and "
            "log₂ 10 = 3.32…",
        ),
        Case(
            'word_surprisals([["never"]], [-math.inf, -2000 * math.log(2)])',
            [("never", math.inf), (EOS, 2000)],
            "an impossible word is infinitely surprising, and 2000 halvings are 2000 bits",
            law="through-the-probability",
        ),
    ),
    mistakes={
        "not-in-bits": "Your surprisals are not in bits. The scores are natural logarithms: "
        "divide by ln 2, so that a probability of 1/2 comes to exactly 1.",
        "no-minus": "Your surprisals are negative. Rarer is more surprising: change the sign.",
        "logarithm-twice": "You take the logarithm of a score, but the scores are logarithms "
        "already. They need only a change of sign and of base.",
        "through-the-probability": "You turn the score back into a probability, which can round "
        "to 0 and has no logarithm then. Change the base directly: log₂ p = ln p / ln 2.",
        "no-end-marker": "EOS is missing from your tokens. Every sentence's last score is its "
        "EOS's, so without it each later word gets a neighbour's score.",
        "start-marker-scored": "BOS is among your tokens. It is never predicted, so it has no "
        "score, and each word after it gets a neighbour's.",
        "scores-restart": "Every sentence reads the scores from the beginning. They are one list "
        "for the whole text, so carry on from where the last sentence stopped.",
        "repeats-merged": "A repeated token appears only once, as it would in a dict. Each "
        "occurrence has its own history and surprisal, so return a list of pairs.",
    },
    hints=Hints(
        idea="First list the tokens that were predicted, in reading order. That list is exactly "
        "as long as the list of scores, so the two can be paired off.",
        formula="surprisal = −log₂ p = −(ln p) / ln 2, and each score is ln p.",
        outline="""
            1. Make one flat list: each sentence's words, each time followed by EOS.
            2. Turn each score into bits.
            3. Pair the two lists, with zip.
        """,
    ),
    forbidden=("lmlib.surprisals", "lmlib.model.predicted_words"),
)
