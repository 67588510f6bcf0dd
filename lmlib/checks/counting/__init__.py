"""Notebook 01: counting."""
