"""Wrong answers and other right ones, as `<subject>/<id>.py`, for `lmgrade audit` to try."""
