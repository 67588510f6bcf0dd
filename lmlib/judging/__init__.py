"""Ways to judge a model besides its perplexity: two small tasks, and an error bar."""

from lmlib.judging.bootstrap import Report, ratio_interval, report
from lmlib.judging.candidates import translations
from lmlib.judging.fluency import most_fluent, shuffle_test

__all__ = ["Report", "most_fluent", "ratio_interval", "report", "shuffle_test", "translations"]
