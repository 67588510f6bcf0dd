"""Notebook 04: backoff and Kneser–Ney."""
