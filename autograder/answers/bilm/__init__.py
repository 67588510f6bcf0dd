"""Notebook 12: bidirectional language models."""
