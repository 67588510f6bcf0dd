"""The TA's loop on notebook 01, with submissions that are not as they should be."""

import json
import subprocess
import sys
from copy import deepcopy

import nbformat
import pytest

from autograder.course.folder import Course
from autograder.demo import answered, solutions
from autograder.editions.source import instructor_edition
from lmlib.atomic import write_text
from lmlib.notebooks.cells import QUESTION, cells_by_role, grade_id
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


def test_damage_goes_to_review_with_no_score_and_stops_nobody(course, hand_in, lmgrade, exported):
    def move_answer_last(cells):
        cells.append(cells.pop(cells.index(find(cells, "answer-ngrams"))))

    def duplicate(cells):
        cells.append(deepcopy(find(cells, "answer-ngrams")) | {"id": "copy"})

    damaged = {
        "deleted": solved(lambda cells: cells.remove(find(cells, "hidden-ngrams"))),
        "duplicated": json.dumps(solved(duplicate)),
        "moved": solved(move_answer_last),
        "stripped": solved(lambda cells: [cell.metadata.clear() for cell in cells]),
        "skipped": solved(lambda c: find(c, "hidden-ngrams").metadata.update(tags=["experiment"])),
        "old-schema": solved(lambda c: find(c, "hidden-ngrams").metadata.nbgrader.pop("points")),
        "truncated": nbformat.writes(solved())[:900],
        "exits": with_code("import os; os._exit(0)"),
        "breaks-the-grader": with_code("import sys; sys.modules['autograder'] = None"),
        "blanks-cells": with_code("get_ipython().input_transformers_post.append(lambda _: [])"),
    }
    hand_in({f"{student}/a.ipynb": notebook for student, notebook in damaged.items()})
    hand_in({"zoe/a.ipynb": solved()})
    report = lmgrade("grade", course.root).stdout
    scores = exported(course.root)
    # nbgrader itself puts a cell's points back.
    assert scores.pop("old-schema") in [(FULL, "graded"), ("", "review")]
    del damaged["old-schema"]
    assert scores == dict.fromkeys(damaged, ("", "review")) | {"zoe": (FULL, "graded")}
    for reason in ("hidden-ngrams is gone", "is duplicated", "kernel died", "ModuleNotFoundError"):
        assert reason in report


def test_harmless_differences_keep_full_marks(course, hand_in, lmgrade, exported):
    def write_past_python(cells):
        cell = find(cells, "answer-ngrams")
        cell.source += "\nquiet = ngrams\ndef ngrams(*a):\n    loud.write('x'); loud.flush()\n"
        cell.source += "    return quiet(*a)\nimport sys; loud = sys.stderr"

    hand_in(
        {
            "bom/HW1 (1).IPYNB": "\ufeff" + nbformat.writes(solved()).replace("\n", "\r\n"),
            "=1+1/deep/er/a.ipynb": solved(write_past_python),
            "李 (x)/a.ipynb": solved(lambda c: find(c, "hidden-ngrams").update(source="99.0")),
            "李 (x)/.ipynb_checkpoints/a.ipynb": read_notebook(editions()[NAME]),
            "李 (x)/scratch.ipynb": nbformat.v4.new_notebook(),
            "__MACOSX/a.ipynb": "",
        }
    )
    lmgrade("grade", course.root)
    assert exported(course.root) == dict.fromkeys(["bom", "'=1+1", "李 (x)"], (FULL, "graded"))


def test_collect_does_not_guess(course, hand_in, tmp_path, exported):
    for student in ("empty", "link"):
        (tmp_path / "download" / student).mkdir(parents=True)
    (tmp_path / "download/link/a.ipynb").symlink_to(course.source(NAME))
    blank = read_notebook(editions()[NAME])
    report = hand_in({"two/a.ipynb": solved(), "two/b.ipynb": blank, "pdf/a.pdf": "%PDF"})
    assert "Several versions: a.ipynb, b.ipynb" in report
    statuses = {student: status for student, (_, status) in exported(course.root).items()}
    assert statuses == {"empty": "missing", "link": "missing", "pdf": "review", "two": "review"}


def test_resubmission_is_regraded_and_keeps_manual_marks(course, hand_in, lmgrade, exported):
    first = read_notebook(editions()[NAME])
    question, cell = next(iter(cells_by_role(first, QUESTION).items()))
    cell.source = "My answer."
    hand_in({"ada/a.ipynb": first})
    assert exported(course.root) == {"ada": ("", "review")}
    assert "formgrader: 1" in lmgrade("grade", course.root).stdout
    with course.gradebook() as gradebook:
        gradebook.find_grade(QUESTION + question, NAME, NAME, "ada").manual_score = 2.5
        gradebook.db.commit()
    graded_at = course.autograded(NAME, "ada").stat().st_mtime_ns
    hand_in({})
    lmgrade("grade", course.root)
    assert course.autograded(NAME, "ada").stat().st_mtime_ns == graded_at
    assert exported(course.root) == {"ada": (2.5, "graded")}

    hand_in({"ada/a.ipynb": answered(first, solutions(instructor_edition(NAME)))})
    assert exported(course.root) == {"ada": ("", "review")}
    lmgrade("grade", course.root)
    assert exported(course.root) == {"ada": (FULL + 2.5, "graded")}

    hand_in({"ada/a.ipynb": "{"})
    lmgrade("grade", course.root, "--force")
    assert exported(course.root) == {"ada": ("", "review")}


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
    for name in ("twins/Ada", "twins/ada ", "odd/ada [late]"):
        (tmp_path / name).mkdir(parents=True)
    for arguments, message in [
        (("grade", tmp_path), "not a course folder"),
        (("init", tmp_path), "has files in it"),
        (("demo", course.root), "not empty"),
        (("grade", course.root), "nothing to grade"),
        (("collect", course.root, "hw1", tmp_path), f"Choose from {NAME}"),
        (("collect", course.root, NAME, tmp_path / "flat"), "no student's subfolder"),
        (("collect", course.root, NAME, tmp_path / "odd"), "Rename"),
        (("collect", course.root, NAME, tmp_path / "twins"), "read as 'ada'"),
        (("collect", course.root, NAME, tmp_path / "flat/ada.ipynb"), "not a folder"),
    ]:
        (line,) = lmgrade(*arguments, exit_code=1).output.splitlines()
        assert message in line
