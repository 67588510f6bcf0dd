"""Notebook 07: from bag of words to deep CBOW."""
