"""Give stock `nbgrader autograde` the late policy of course.toml."""

from functools import cache
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Unicode

from autograder.course.folder import Course
from autograder.course.lateness import Lateness


class CoursePenalty(LateSubmissionPlugin):  # type: ignore[misc]
    """nbgrader's own plugin, unless course.toml has a policy."""

    course_root = Unicode(help="The folder that holds course.toml.").tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> Any:
        step = self.parent
        lateness = Lateness(_course(self.course_root), step.assignment_id)
        if not lateness.policy:
            return super().late_submission_penalty(student_id, score, total_seconds_late)
        find = step.gradebook.find_submission_notebook
        return lateness.penalty(find(step.notebook_id, step.assignment_id, student_id))


class RecordLateness(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader asks its plugin only about work that is late by the gradebook's own dates.

    That leaves out Canvas's LATE, and a due date that has changed since the release.
    """

    course_root = Unicode(help="The folder that holds course.toml.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Any:
        course = _course(self.course_root)
        lateness = Lateness(course, resources["nbgrader"]["assignment"])
        if not lateness.left_to_nbgrader:
            with course.gradebook() as gradebook:
                lateness.record(gradebook, resources["nbgrader"]["student"])
        return nb, resources


@cache
def _course(root: str) -> Course:
    """One for the whole run, so that each warning is given once."""
    return Course(Path(root))
