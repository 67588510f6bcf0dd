"""Notebook 13: ELMo, using a biLM."""
