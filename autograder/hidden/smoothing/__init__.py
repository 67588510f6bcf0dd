"""Notebook 03: smoothing."""
