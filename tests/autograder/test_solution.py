"""`lmgrade solution`."""

from lmlib import BOS, EOS, Context, Sentence, Word
from lmlib.checks.verdict import judge


def test_a_revealed_solution_can_be_pasted_and_passes(lmgrade):
    names = {"BOS": BOS, "EOS": EOS, "Context": Context, "Sentence": Sentence, "Word": Word}
    code = lmgrade("solution", "ngrams").stdout
    exec(code, names)
    assert judge("ngrams", names["ngrams"]).passed
    assert "SOLUTION" not in code


def test_a_question_is_found_by_listing_its_notebook(lmgrade):
    question = lmgrade("solution", "1").stdout.splitlines()[-1]
    assert "Rubric:" in lmgrade("solution", question).stdout


def test_a_wrong_name_gets_one_line(lmgrade):
    (line,) = lmgrade("solution", "ngram", exit_code=1).output.splitlines()
    assert "Did you mean ngrams?" in line
