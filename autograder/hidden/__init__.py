"""Hidden checks, as `<subject>/<id>.py`. They run in the student's kernel and hold no answer."""
