"""The protocol, and what is written once on top of it: perplexity, sampling and mixing."""

import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lmlib
from lmlib import BOS, EOS, UNK, FunctionModel, Mixture, UserError, Vocabulary

AB = Vocabulary("ab")
sentences = st.lists(st.sampled_from("abz"), max_size=6)
documents = st.lists(st.lists(sentences, min_size=1, max_size=3), min_size=1, max_size=3)


def unigram(**chances):
    chances[EOS] = 1 - sum(chances.values())
    return FunctionModel(lambda word, context: chances.get(word, 0), AB, order=1)


def contexts_seen(order, scope, text):
    seen = []
    model = FunctionModel(lambda word, h: seen.append((h, word)) or 0.5, AB, order, scope)
    model.log_probabilities(text)
    return seen


def test_importing_lmlib_loads_nothing_heavy():
    code = "import sys, lmlib; print({'numpy', 'torch', 'matplotlib', 'nltk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_exists():
    assert all(getattr(lmlib, name) is not None for name in lmlib.__all__)


def test_vocabulary_counts_unk_and_eos_but_not_bos():
    vocabulary = Vocabulary.from_sentences([["b", "a", "b", BOS], ["c", "a", "b", BOS]], 2)
    assert list(vocabulary) == [UNK, EOS, "b", "a"]
    assert BOS not in vocabulary
    assert vocabulary.ids(["a", "c", BOS]).tolist() == [3, 0, 4]


def test_sentence_contexts_have_one_bos_and_stop_there():
    assert contexts_seen(3, "sentence", [[["a", "z"], ["b"]]]) == [
        ((BOS,), "a"),
        ((BOS, "a"), UNK),
        (("a", UNK), EOS),
        ((BOS,), "b"),
        ((BOS, "b"), EOS),
    ]


def test_document_contexts_cross_sentences_but_not_documents():
    seen = contexts_seen(3, "document", [[["a"], ["b"]], [[]]])
    assert [context for context, _ in seen] == [(), ("a",), ("a", EOS), (EOS, "b"), ()]


@given(documents)
def test_uniform_model_has_perplexity_v(text):
    assert lmlib.perplexity(lmlib.uniform(AB), text) == pytest.approx(4)


def test_perplexity_weights_tokens_not_sentences():
    # a, EOS, then b, b, b, EOS: (1/2 × 1/4^5)^(−1/6).
    value = lmlib.perplexity(unigram(a=0.5, b=0.25), [[["a"], ["b", "b", "b"]]])
    assert value == pytest.approx(2 ** (11 / 6))


def test_impossible_word_gives_infinite_perplexity():
    assert lmlib.perplexity(unigram(a=0.5), [[["b"]]]) == math.inf


def test_surprisal_is_in_bits():
    assert lmlib.surprisals(unigram(a=0.5, b=0.25), ["a"]) == [("a", 1.0), (EOS, 2.0)]


@pytest.mark.parametrize(("text", "message"), [([], "no text"), ([["a", "b"]], "list of doc")])
def test_text_of_the_wrong_shape_is_explained(text, message):
    with pytest.raises(UserError, match=message):
        lmlib.perplexity(lmlib.uniform(AB), text)


def test_likely_words_are_ranked_and_possible():
    assert list(lmlib.likely_words(unigram(b=0.7), [], k=None)) == ["b", EOS]


def test_samples_follow_the_distribution_and_repeat_with_their_seed():
    model = unigram(a=0.6, b=0.1)
    firsts = Counter(tuple(lmlib.sample(model, max_words=1, seed=seed)) for seed in range(2000))
    shares = {words: count / 2000 for words, count in firsts.items()}
    assert shares == pytest.approx({("a",): 0.6, ("b",): 0.1, (): 0.3}, abs=0.04)
    assert lmlib.sample(model, seed=3) == lmlib.sample(model, seed=3)


def test_sampling_from_an_unseen_context_is_explained():
    with pytest.raises(UserError, match="smoothed"):
        lmlib.sample(FunctionModel(lambda word, context: 0, AB, 2), ["a"])


def test_mixture_averages_probabilities():
    mixture = Mixture([unigram(a=0.8), unigram(b=0.4)], [0.25, 0.75])
    assert mixture.next_word([]) == pytest.approx([0, 0.5, 0.2, 0.3])
    assert np.exp(mixture.log_probabilities([[["a", "b"]]])) == pytest.approx([0.2, 0.3, 0.5])


def test_tuned_mixture_finds_the_likeliest_weights():
    # Only the first model can say a, and only the second b; z is impossible under both.
    mixture = Mixture.tuned([unigram(a=0.5), unigram(b=0.5)], [[["a", "a", "a", "b", "z"]]])
    assert mixture.weights == pytest.approx((0.75, 0.25), abs=1e-4)


@pytest.mark.parametrize("weights", [[0.5, 0.6], [1.5, -0.5], [1.0]])
def test_mixture_refuses_bad_weights(weights):
    with pytest.raises(UserError, match="sum to 1"):
        Mixture([unigram(), unigram()], weights)


def test_mixture_refuses_different_vocabularies():
    with pytest.raises(UserError, match="one vocabulary"):
        Mixture([unigram(), lmlib.uniform(Vocabulary("abc"))])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"temperature": 0}, {("a",): 1}),
        ({"temperature": 1e-9}, {("a",): 1}),
        # 0.6², 0.3² and 0.1², over their sum of 0.46.
        ({"temperature": 0.5}, {("a",): 0.78, (): 0.2, ("b",): 0.02}),
        ({"top_k": 2}, {("a",): 2 / 3, (): 1 / 3}),
        ({"top_p": 0.7}, {("a",): 2 / 3, (): 1 / 3}),
        ({"avoid": ["a"]}, {(): 0.75, ("b",): 0.25}),
    ],
)
def test_sampling_can_be_sharpened(options, expected):
    model = unigram(a=0.6, b=0.1)
    drawn = Counter(tuple(lmlib.sample(model, max_words=1, seed=n, **options)) for n in range(1000))
    assert {words: n / 1000 for words, n in drawn.items()} == pytest.approx(expected, abs=0.05)
