"""Rebuild a submission from the release and the student's own work. Nothing here runs code."""
