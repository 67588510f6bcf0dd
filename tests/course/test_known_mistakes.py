"""Fifty faults that learners and libraries often make must stay among the written mutants.

test_exercises.py proves that every mutant loses points and is named.
"""

import pytest

from autograder.answers.spec import alternatives_of, mutants_of

# One fault a line: its exercise, and then the key of each form that it takes.
KNOWN = """
    add_delta unknown-word-gets-nothing
    close_vocabulary counts-the-test-text
    bootstrap_interval different-vocabularies
    log_likelihood unknown-skipped
    log_likelihood start-marker-scored
    log_likelihood end-marker-not-counted
    ngrams many-end-markers
    perplexity mixed-bases
    perplexity sentence-perplexities-averaged
    mean_token_loss mean-of-batch-means
    mean_token_loss padding-counts

    add_delta tokens-for-types vocabulary-too-small no-end-marker
    add_delta start-marker-predicted
    add_delta unseen-context; next_word_distribution unseen-context
    katz_backoff weight-not-normalised
    katz_backoff adds-to-seen-words
    good_turing gap-in-counts no-singletons
    continuation_counts raw-unigrams
    em_step mixes-logs
    modified_discounts undefined-discount negative-discount
    kneser_ney scans-the-table
    kneser_ney sentence-start
    normalised_perplexity scores-as-probabilities

    stable_log_softmax overflow
    sgd_step learns-in-validation
    training_step softmax-before-loss
    training_step scores-to-nll
    stable_log_softmax wrong-axis
    masked_mean padding-in-mean
    deep_cbow no-non-linearity
    windows_and_targets reversed-window

    shift_and_pad not-shifted shifted-twice
    truncated_backprop not-detached
    truncated_backprop state-reset; mean_token_loss state-carried-over
    unroll view-for-transpose
    StackedLSTM dropout-in-evaluation
    clipped_update clipped-before-backward step-sees-no-clipping
    lstm_cell gates-swapped candidate-tanh output-tanh no-bias
    sampling_distribution uses-hidden-vector
    sampling_distribution temperature-on-probabilities
    sampling_distribution cold-nan
    sampling_distribution not-renormalised masked-with-zero

    masked_accuracy counts-padding
    bidirectional_states reads-padding-first
    span_f1 token-f1
    reverse_padded flipped-whole; bidirectional_states not-flipped-back
    two_way_loss sees-its-target
    BiLM stacks-meet
    scalar_mix no-softmax
    token_layers layers-mixed
"""


@pytest.mark.parametrize("fault", [line.strip() for line in KNOWN.splitlines() if line])
def test_a_known_fault_is_among_the_mutants(fault):
    for exercise, *keys in map(str.split, fault.split(";")):
        assert set(keys) <= {mutant.mistake for mutant in mutants_of(exercise)}


@pytest.mark.parametrize("exercise", ["negative_log_likelihood", "training_step"])
def test_a_second_log_softmax_is_among_the_right_answers(exercise):
    assert "with_a_second_log_softmax" in [each.__name__ for each in alternatives_of(exercise)]
