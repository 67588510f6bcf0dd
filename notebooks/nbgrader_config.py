# Read by nbgrader's Validate button and by `nbgrader validate`.
c = get_config()  # noqa: F821

# Grading skips the experiments, so validation does too.
c.Execute.skip_cells_with_tag = "experiment"
