"""Notebook 05: past the last few words."""
