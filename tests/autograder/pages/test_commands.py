"""`feedback` and `report` on an instructor's own notebook, graded by stock nbgrader."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from nbgrader.converters import Autograde, GenerateAssignment

from autograder.course.folder import Course
from autograder.grading import statuses
from autograder.pages.writing import feedback_file
from lmlib.atomic import write_text

NAME = "halves"
SOLUTION = "### BEGIN SOLUTION\n# SECRET\n### END SOLUTION"
TEST = '### BEGIN HIDDEN TESTS\nassert half("SECRET") == "SEC", "SECRET"\n### END HIDDEN TESTS'
ANSWER = "def half(text):\n    print(text)"


@pytest.fixture(scope="module")
def graded(tmp_path_factory, cell):
    course = Course.create(tmp_path_factory.mktemp("graded"), [])
    source = new_notebook(
        metadata={
            "kernelspec": {"display_name": "Python", "language": "python", "name": "python3"}
        },
        cells=[
            cell("my_half", SOLUTION, solution=True),
            cell("test_half", TEST, points=1),
            cell("essay", SOLUTION, solution=True, points=2, new=new_markdown_cell),
        ],
    )
    write_text(course.source(NAME), nbformat.writes(source))
    course.run_converter(GenerateAssignment, assignment_id=NAME)
    notebook = course.released_notebook(NAME)
    notebook.cells[0].source, notebook.cells[2].source = ANSWER, "My essay."
    write_text(course.submitted(NAME, "ada"), nbformat.writes(notebook))
    course.run_converter(Autograde, assignment_id=NAME)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_student("ada", first_name="Ada", last_name="<Tëst>")
        gradebook.update_or_create_student("bo")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded.root, tmp_path / "my course"))


@pytest.fixture
def ada(course, read):
    path = course.root / "feedback" / "ada" / NAME / f"{NAME}.html"
    return lambda: read(path.read_text(encoding="utf-8")) if path.exists() else None


def test_a_failed_test_leaks_nothing_and_the_ta_hears_what_is_left(course, lmgrade, ada):
    said = lmgrade("feedback", course.root).stdout
    assert "Wrote 1 page for halves" in said
    assert "No page for bo: missing." in said
    assert "not marked yet: 1." in said
    assert "SECRET" in course.autograded(NAME, "ada").read_text(encoding="utf-8")
    assert "SECRET" not in ada().html
    assert "Feedback for Ada <Tëst> (ada)" in ada().text
    assert ada().texts(".remarks") == ["✗ The check stopped with AssertionError."]
    assert ada().soup.pre.get_text() == ANSWER


def test_marks_and_comments_reach_the_page(course, lmgrade, ada):
    lmgrade("feedback", course.root)
    with course.gradebook() as gradebook:
        gradebook.find_grade("essay", NAME, NAME, "ada").manual_score = 1.5
        for name in ("my_half", "essay"):
            gradebook.find_comment(name, NAME, NAME, "ada").manual_comment = f"On {name}."
        gradebook.db.commit()
    assert "not marked" not in lmgrade("feedback", course.root, "hal").stdout
    assert ada().texts(".total") == ["1.5 of 3 points"]
    assert ada().texts(".note .typed") == ["On my_half.", "On essay."]


def test_a_page_goes_when_its_score_or_its_student_does(course, lmgrade, ada):
    write_text(retired := feedback_file(course, NAME, "old-id"), "old")
    write_text(other := feedback_file(course, "other", "old-id"), "old")
    lmgrade("feedback", course.root)
    assert (bool(ada()), retired.exists(), other.exists()) == (True, False, True)
    statuses.save(course, NAME, "ada", statuses.Record("review", "Two versions."))
    assert "No page for ada: review. Two versions." in lmgrade("feedback", course.root).stdout
    assert ada() is None


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("{")])
def test_a_lost_autograded_notebook_costs_its_page_only(course, lmgrade, ada, harm):
    lmgrade("feedback", course.root)
    digest = statuses.digest(course.submitted(NAME, "ada"))
    statuses.save(course, NAME, "ada", statuses.Record("graded", submission=digest, checks="x"))
    harm(course.autograded(NAME, "ada"))
    assert "No page for ada" in lmgrade("feedback", course.root).stdout
    assert ada() is None


def test_the_report_covers_the_gradebooks_students(course, lmgrade, read):
    lmgrade("report", course.root)
    shown = read((course.root / "report.html").read_text(encoding="utf-8"))
    assert shown.texts(".counts li") == ["1 graded", "0 repaired", "0 to review", "1 missing"]
    assert shown.texts(".people li") == ["bo", "Ada <Tëst> (ada)"]


@pytest.mark.parametrize("command", ["feedback", "report"])
def test_with_nothing_collected_it_says_what_to_run(course, lmgrade, command):
    shutil.rmtree(course.root / "submitted")
    assert "Run `lmgrade collect" in lmgrade(command, course.root, exit_code=1).output
