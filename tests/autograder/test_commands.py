"""The TA's commands on notebook 01, and stock nbgrader's in the same course folder."""

import json
import subprocess
import sys

import nbformat
import pytest

from autograder.course.folder import Course
from autograder.demo import answered, solutions
from autograder.editions.source import instructor_edition
from lmlib.atomic import write_text
from lmlib.notebooks.cells import QUESTION, grade_id
from lmlib.notebooks.reading import editions, read_notebook

NAME = "01_counting"
FULL = 18


@pytest.fixture
def course(tmp_path, lmgrade):
    lmgrade("init", tmp_path / "my course", "01")
    lmgrade("release", tmp_path / "my course")
    return Course(tmp_path / "my course")


@pytest.fixture
def hand_in(course, tmp_path, lmgrade):
    def collect(files):
        for name, content in files.items():
            text = content if isinstance(content, str) else nbformat.writes(content)
            write_text(tmp_path / "download" / name, text)
        return lmgrade("collect", course.root, "01", tmp_path / "download").output

    return collect


def solved(change=lambda cells: None):
    notebook = answered(read_notebook(editions()[NAME]), solutions(instructor_edition(NAME)))
    change(notebook.cells)
    return notebook


def find(cells, name):
    return next(cell for cell in cells if grade_id(cell) == name)


def with_code(code):
    return solved(lambda cells: cells.insert(3, nbformat.v4.new_code_cell(code)))


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=course.root, check=True, capture_output=True, text=True)


def test_stock_tools_work_and_see_only_a_derived_seed(course, hand_in):
    hand_in({"ada/a.ipynb": with_code("import os; print(dict(os.environ))")})
    nbgrader(course, "generate_assignment", NAME, "--force")
    nbgrader(course, "autograde", NAME)
    nbgrader(course, "generate_feedback", NAME)
    secret = json.loads((course.root / "lmgrade.json").read_text())["seed"]
    graded = course.autograded(NAME, "ada").read_text(encoding="utf-8")
    assert course.kernel_seed(NAME) in graded
    assert secret not in graded + course.source(NAME).read_text(encoding="utf-8")
    assert f"{FULL}.0 / " in (course.root / f"feedback/ada/{NAME}/{NAME}.html").read_text("utf-8")


@pytest.mark.slow
def test_stock_grading_cannot_undo_a_repair_in_silence(course, hand_in, lmgrade, exported):
    hand_in({"ada/a.ipynb": solved(lambda cells: cells.remove(find(cells, "hidden-ngrams")))})
    lmgrade("grade", course.root)
    nbgrader(course, "autograde", NAME, "--force")
    assert exported(course.root) == {"ada": ("", "review")}
    lmgrade("grade", course.root)
    assert exported(course.root) == {"ada": (FULL, "repaired")}


def test_validate_fails_a_blank_notebook_and_passes_a_solved_one(course):
    write_text(course.root / "solved.ipynb", nbformat.writes(solved()))
    report = nbgrader(course, "validate", str(course.release(NAME))).stdout
    assert "VALIDATION FAILED ON 8 CELL(S)" in report  # Six checks, two written questions.
    assert "Not answered yet" in report
    done = solved(lambda c: [cell.update(source="So.") for cell in c if QUESTION in grade_id(cell)])
    write_text(course.root / "solved.ipynb", nbformat.writes(done))
    assert "Success" in nbgrader(course, "validate", "solved.ipynb").stdout


def test_self_learner_gets_the_same_score(tmp_path, lmgrade):
    path = tmp_path / "mine.ipynb"
    write_text(path, nbformat.writes(solved(lambda c: find(c, "answer-ngrams").update(source="("))))
    report = lmgrade("check", path).output
    assert f"Score: {FULL - 3} / {FULL}" in report
    assert "SyntaxError" in report


def test_init_again_keeps_the_seed_and_the_instructors_edits(course, lmgrade):
    seed = course.kernel_seed(NAME)
    course.source(NAME).write_text("edited")
    lmgrade("init", course.root)
    assert Course(course.root).kernel_seed(NAME) == seed
    assert course.source(NAME).read_text() == "edited"
    assert course.assignments() == list(editions())


def test_points_changed_in_one_place_only_stop_the_release(course, lmgrade):
    source = read_notebook(course.source(NAME))
    find(source.cells, "hidden-ngrams").metadata.nbgrader.points = 1
    write_text(course.source(NAME), nbformat.writes(source))
    assert "points=3 but" in lmgrade("release", course.root, exit_code=1).output


def test_a_tas_slips_get_one_line_each(course, tmp_path, lmgrade):
    write_text(tmp_path / "flat/ada.ipynb", "")
    for arguments, message in [
        (("grade", tmp_path), "not a course folder"),
        (("init", tmp_path), "has files in it"),
        (("demo", course.root), "not empty"),
        (("grade", course.root), "nothing to grade"),
        (("collect", course.root, "hw1", tmp_path), f"Choose from {NAME}"),
        (("collect", course.root, NAME, tmp_path / "flat"), "no student's subfolder"),
        (("grade", course.root, "--jobs", 2, "--scheduler", "x"), "--nthreads"),
        (("collect", course.root, NAME, tmp_path / "flat/ada.ipynb"), "not a folder"),
    ]:
        (line,) = lmgrade(*arguments, exit_code=1).output.splitlines()
        assert message in line
