"""Notebook 06: featurized linear models."""
