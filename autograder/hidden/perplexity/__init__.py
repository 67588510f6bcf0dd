"""Notebook 02: perplexity."""
