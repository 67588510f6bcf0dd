from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.words import EOS, UNK

CHECK = PublicCheck(
    given="""
        train = [["tea", "for", "two"], ["tea", "tea", "for", "me"]]
    """,
    cases=(
        Case(
            'close_vocabulary(train, [["tea", "for", "me"]], 1)',
            ({"tea", "for", "two", "me", UNK, EOS}, [["tea", "for", "me"]]),
            "every training word is seen at least once, and UNK and EOS always belong",
        ),
        Case(
            'close_vocabulary(train, [["tea", "for", "me"]], 2)',
            ({"tea", "for", UNK, EOS}, [["tea", "for", UNK]]),
            "tea is seen 3 times and for twice; two and me are seen only once",
        ),
        Case(
            'close_vocabulary(train, [["jam", "jam", "jam"], ["tea"]], 3)',
            ({"tea", UNK, EOS}, [[UNK, UNK, UNK], ["tea"]]),
            "only tea is seen 3 times in train; jam is not in train at all",
        ),
        Case(
            'close_vocabulary([["Tea", "tea"]], [[], ["Tea"]], 1)',
            ({"Tea", "tea", UNK, EOS}, [[], ["Tea"]]),
            "words are taken as they come, and an empty sentence keeps its place",
        ),
        Case(
            'close_vocabulary([["tea", UNK]], [[UNK]], 1)',
            ({"tea", UNK, EOS}, [[UNK]]),
            "UNK belongs to the vocabulary whether or not train has it",
        ),
    ),
    mistakes={
        "no-unknown-word": "UNK is not in your vocabulary, so no model built on it could give "
        "an unknown word any probability. Add it whether or not a word is rare.",
        "no-end-marker": "EOS is not in your vocabulary. A model has to predict that a sentence "
        "ends, so EOS is a word like any other.",
        "start-marker-is-a-word": "BOS is in your vocabulary. It only ever appears in contexts "
        "and is never predicted, so leave it out.",
        "counts-the-test-text": "Words of `text` get into your vocabulary. It must come from "
        "`train` alone: in use, nobody knows the text in advance.",
        "threshold-off-by-one": "A word seen exactly `min_count` times is being dropped. "
        '"At least" is >=, not >.',
        "counts-sentences": "A word that comes twice in one sentence is counted once. Count "
        "every occurrence.",
        "drops-unknown-words": "Unknown words vanish from the text. Put UNK in their place, or "
        "the model is spared its hardest predictions.",
        "rare-words-kept": "Rare training words stay in the text. Replace every word that is not "
        "in the vocabulary, even one that `train` has.",
    },
    hints=Hints(
        idea="There are two steps: decide the vocabulary from `train`, then rewrite `text` with "
        "it. A Counter does the counting.",
        formula="vocabulary = {w : count of w in train ≥ min_count} ∪ {UNK, EOS}",
        outline="""
            1. Count every word of every sentence of `train`.
            2. Make a set of the words with a large enough count, and add the two markers.
            3. Build a new list of lists from `text`, keeping a word only if it is in the set.
            4. Return the set and the new list, as a pair.
        """,
    ),
    forbidden=("lmlib.Vocabulary", "nltk.lm"),
)
