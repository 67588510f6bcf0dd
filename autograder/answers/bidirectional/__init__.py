"""Notebook 11: reading both ways."""
