"""Who the students are, and the files that come from an LMS and go back to it."""
