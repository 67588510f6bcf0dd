"""The course's charts. Each shows itself in a notebook, with alternative text from its data."""

from lmlib.plots.charts import bars, columns, heatmap, histogram, lines, scatter

__all__ = ["bars", "columns", "heatmap", "histogram", "lines", "scatter"]
