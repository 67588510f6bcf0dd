import re
import shutil
import warnings
from pathlib import Path

import pytest

from autograder.course.folder import Course
from autograder.course.release import release
from lmlib.atomic import write_text

NAME = "01_counting"
PAGE = Path(__file__).parents[3] / "docs" / "teaching.md"


@pytest.fixture(scope="session")
def released_once(tmp_path_factory):
    course = Course.create(tmp_path_factory.mktemp("released"), [NAME])
    release(course, NAME)
    return course.root


@pytest.fixture
def course(released_once, tmp_path):
    return Course(shutil.copytree(released_once, tmp_path / "my course"))


@pytest.fixture(scope="session")
def examples():
    """The docs' own: course.toml, an exercise and a written question."""
    blocks = re.findall(r"```(?:toml|python)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)
    return dict(zip(("toml", "exercise", "question"), blocks, strict=True))


@pytest.fixture
def graded(course):
    """Put a submission in the gradebook, with 3 points for each exercise named."""

    def enter(student, time=None, solved=("ngrams", "count_ngrams")):
        folder = course.submitted(NAME, student).parent
        folder.mkdir(parents=True)
        if time:
            write_text(folder / "timestamp.txt", f"{time} UTC")
        # nbgrader's add_submission draws warnings from SQLAlchemy.
        with course.gradebook() as gradebook, warnings.catch_warnings(action="ignore"):
            gradebook.update_or_create_student(student)
            for grade in gradebook.add_submission(NAME, student).notebooks[0].grades:
                if grade.name.removeprefix("hidden-") in solved:
                    grade.auto_score = 3
            gradebook.db.commit()

    return enter
