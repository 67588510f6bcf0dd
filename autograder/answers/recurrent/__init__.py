"""Notebook 09: recurrent models."""
