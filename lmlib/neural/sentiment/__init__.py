"""Sentence classification: two labelled sets, a baseline, and the library's classifiers."""

from lmlib.neural.sentiment.classifiers import Averaging, BagOfWords, MeanEmbedding, naive_bayes
from lmlib.neural.sentiment.datasets import Dataset, Examples, polarity
from lmlib.neural.sentiment.generated import LINEAR_CEILING, negation
from lmlib.neural.sentiment.measures import accuracy, accuracy_by_kind, activity_by_kind

__all__ = [
    "LINEAR_CEILING",
    "Averaging",
    "BagOfWords",
    "Dataset",
    "Examples",
    "MeanEmbedding",
    "accuracy",
    "accuracy_by_kind",
    "activity_by_kind",
    "naive_bayes",
    "negation",
    "polarity",
]
