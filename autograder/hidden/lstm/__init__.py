"""Notebook 10: long range, and scale."""
