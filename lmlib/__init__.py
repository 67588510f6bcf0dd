"""The course's helper library. Each name is loaded on first use, so importing it costs nothing."""

from importlib import import_module
from typing import Any

_HOMES = {
    "lmlib.words": ("BOS", "EOS", "UNK", "Word", "Sentence", "Document", "Context"),
    "lmlib.errors": ("UserError",),
    "lmlib.vocabulary": ("Vocabulary",),
    "lmlib.model": ("LanguageModel", "FunctionModel", "uniform"),
    "lmlib.evaluation": ("perplexity", "surprisals"),
    "lmlib.sampling": ("likely_words", "sample"),
    "lmlib.mixing": ("Mixture",),
    "lmlib.ngram": ("NgramModel", "NgramCounts"),
    "lmlib.corpora": ("corpus", "prepare"),
    "lmlib.checks": ("check", "hint", "solved"),
    "lmlib.display": ("table",),
}
_SUBMODULES = (
    "beyond",
    "explore",
    "judging",
    "labelled",
    "neural",
    "probes",
    "plots",
    "scoreboard",
)
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = [*_HOME_OF, *_SUBMODULES]


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"lmlib.{name}")
    if name in _HOME_OF:
        return getattr(import_module(_HOME_OF[name]), name)
    raise AttributeError(f"module 'lmlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
