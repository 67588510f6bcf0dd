"""CSV files: plain rosters, Canvas gradebooks and Moodle worksheets."""
