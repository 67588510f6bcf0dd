"""Notebook files as a learner has them: copying, opening, reading and running."""
