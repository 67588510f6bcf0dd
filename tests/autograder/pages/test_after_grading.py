"""The pages read what `lmgrade grade` really writes."""

import nbformat

from autograder.answers.spec import mutants_of
from autograder.course.folder import Course
from autograder.course.release import release
from autograder.demo import answered, solutions
from autograder.pages.writing import feedback_file
from lmlib.atomic import write_text
from lmlib.notebooks.reading import read_notebook

NAME = "01_counting"


def test_the_graders_remarks_and_mistakes_reach_both_pages(tmp_path, lmgrade, read):
    course = Course.create(tmp_path / "course", [NAME])
    release(course, NAME)
    answers = solutions(read_notebook(course.source(NAME)))
    answers["ngrams"] = mutants_of("ngrams")[0].applied_to(answers["ngrams"])
    answers["count_ngrams"] = "def count_ngrams(pairs:"
    del answers["close_vocabulary"]
    notebook = answered(course.released_notebook(NAME), answers)
    write_text(course.submitted(NAME, "ada"), nbformat.writes(notebook))
    lmgrade("grade", course.root, "--no-sandbox")
    lmgrade("feedback", course.root)
    lmgrade("report", course.root)

    page = read(feedback_file(course, NAME, "ada").read_text(encoding="utf-8"))
    assert page.texts("#part-1 .warning") == ["Not answered."]
    assert "✗ bigrams" in page.texts("#part-2 li")
    (mistake,) = page.texts("#part-2 .warning")
    assert mistake.startswith("Likely mistake: ")
    assert "not valid Python" in page.texts("#part-3 li")[-1]
    assert "autograder" not in page.html
    report = read((course.root / "report.html").read_text(encoding="utf-8"))
    assert report.texts(".mistakes td") == ["1", mistake.replace("Likely mistake:", "ngrams")]
    assert "1 answer left blank" in report.text
