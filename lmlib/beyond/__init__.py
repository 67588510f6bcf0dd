"""Counting models that look past the last few words. Each is made to be mixed with another."""

from lmlib.beyond.cache import CacheModel
from lmlib.beyond.classes import ClassModel
from lmlib.beyond.exchange import induce_classes
from lmlib.beyond.skip import SkipModel
from lmlib.beyond.topics import TopicModel
from lmlib.beyond.triggers import TriggerModel

__all__ = ["CacheModel", "ClassModel", "SkipModel", "TopicModel", "TriggerModel", "induce_classes"]
