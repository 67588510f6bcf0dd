"""Who is on the roster, and whose each hand-in is."""
