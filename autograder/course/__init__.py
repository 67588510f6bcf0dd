"""An nbgrader course folder: making it, and releasing it to students."""
