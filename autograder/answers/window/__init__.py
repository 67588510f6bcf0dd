"""Notebook 08: a fixed-window neural model."""
