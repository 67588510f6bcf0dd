"""Put a biLM to work on labelled tasks, beside the controls: notebooks 12 and 13."""

from lmlib.neural.transfer.course_bilm import (
    course_bilm,
    input_ids,
    keep,
    train_own,
    untrained_like,
)
from lmlib.neural.transfer.encoder import pretrained_encoder
from lmlib.neural.transfer.probing import closest_tokens, few_shot_accuracy
from lmlib.neural.transfer.trials import inputs_to_compare, layers_of, trial, vectors_of_uses

__all__ = [
    "closest_tokens",
    "course_bilm",
    "few_shot_accuracy",
    "input_ids",
    "inputs_to_compare",
    "keep",
    "layers_of",
    "pretrained_encoder",
    "train_own",
    "trial",
    "untrained_like",
    "vectors_of_uses",
]
