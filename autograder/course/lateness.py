"""What lateness costs in one assignment."""

from nbgrader.api import Gradebook, SubmittedNotebook

from autograder.course.folder import Course


class Lateness:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment

    def penalty(self, graded: SubmittedNotebook) -> float:
        """The points to take off, as the settings and the marks stand now."""
        return float(graded.late_submission_penalty or 0)

    def explain(self, graded: SubmittedNotebook) -> str:
        """For the student; empty if it was on time."""
        return f"Late: {self.penalty(graded):g} points off." if self.penalty(graded) else ""

    def record(self, gradebook: Gradebook) -> None:
        """Bring the gradebook's due date, extensions, times and penalties up to date."""
