"""What the pages need from the gradebook that a Result does not carry."""

from collections import defaultdict

from nbgrader.api import BaseCell, Comment, SubmittedAssignment, SubmittedNotebook

from autograder.course.folder import Course


def names(course: Course) -> dict[str, str]:
    """By student; empty where the gradebook has only an id."""
    with course.gradebook() as gradebook:
        return {
            student.id: " ".join(filter(None, (student.first_name, student.last_name)))
            for student in gradebook.students
        }


def comments(course: Course, assignment: str) -> dict[str, dict[str, str]]:
    """What markers wrote, by student and then by cell."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    with course.gradebook() as gradebook:
        rows = (
            gradebook.db.query(
                SubmittedAssignment.student_id, BaseCell.name, Comment.manual_comment
            )
            .select_from(Comment)
            .join(BaseCell, BaseCell.id == Comment.cell_id)
            .join(SubmittedNotebook, SubmittedNotebook.id == Comment.notebook_id)
            .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
            .filter(SubmittedAssignment.assignment_id == gradebook.find_assignment(assignment).id)
            .filter(Comment.manual_comment != "")
        )
        for student, cell, text in rows:
            found[student][cell] = text
    return found
