"""One assignment's grading, packed for Gradescope to run."""
