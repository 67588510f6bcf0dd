"""From a notebook's source to its instructor and student editions."""
