import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner

from autograder.demo import answered, solutions
from autograder.editions.source import instructor_edition
from lmlib.cli import lmkit
from lmlib.notebooks.reading import editions, read_notebook
from lmlib.notebooks.starting import copy_notebooks, lab_command

NAME = "01_counting"


def test_copying_never_touches_a_learners_work(tmp_path):
    (tmp_path / f"{NAME}.ipynb").write_text("my work")
    assert f"{NAME}.ipynb" not in copy_notebooks(tmp_path)
    assert (tmp_path / f"{NAME}.ipynb").read_text() == "my work"
    assert {path.stem for path in tmp_path.glob("*.ipynb")} == set(editions())
    assert copy_notebooks(tmp_path) == []


def test_lab_is_on_loopback_unless_the_user_says_otherwise(tmp_path):
    assert "--ip=127.0.0.1" in lab_command(tmp_path, [])
    assert "--ip=127.0.0.1" not in lab_command(tmp_path, ["--ip", "::1"])


def test_check_runs_from_a_clean_kernel_whatever_was_done_to_the_file(tmp_path):
    answers = solutions(instructor_edition(NAME))
    answers["count_ngrams"] = "def count_ngrams(pairs:\n"
    # This name comes from an experiment, so the answer works only in the learner's own kernel.
    answers["ngrams"] = "def ngrams(sentence, n):\n    return news"
    notebook = answered(read_notebook(editions()[NAME]), answers)
    notebook.cells = [cell for cell in notebook.cells if "lmlib.check" not in cell.source]
    path = tmp_path / "hw1 (1).ipynb"
    path.write_text(nbformat.writes(notebook), encoding="utf-8-sig", newline="\r\n")
    before = path.read_bytes()

    result = CliRunner().invoke(lmkit, ["check", str(path)])
    assert result.exit_code == 1
    assert "4 of 6 exercises pass" in result.output
    assert "NameError: name 'news'" in result.output
    assert "Its cell raised SyntaxError" in result.output
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a notebook"),
        (b"\x89PNG\xff", "not a notebook"),
        (b"[1, 2]", "not a notebook"),
        (b"[" * 100_000, "not a notebook"),
        (b'{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [{}]}', "not a notebook"),
        (nbformat.writes(nbformat.v4.new_notebook()).encode(), "none of the course's exercises"),
        (
            json.dumps(nbformat.v4.new_notebook(metadata={"lmkit": {"format": 99}})).encode(),
            "newer edition",
        ),
    ],
    ids=["empty", "binary", "json", "nested", "bad cell", "foreign", "newer"],
)
def test_a_bad_file_gets_one_line(tmp_path, content, message):
    (tmp_path / "x.ipynb").write_bytes(content)
    result = CliRunner().invoke(lmkit, ["check", str(tmp_path / "x.ipynb")])
    assert result.exit_code == 1
    assert message in result.output
    assert len(result.output.splitlines()) == 1


def test_ctrl_c_ends_a_check_with_no_traceback(tmp_path):
    interrupt = "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(20)"
    notebook = answered(read_notebook(editions()[NAME]), {"ngrams": interrupt})
    nbformat.write(notebook, tmp_path / "x.ipynb")
    command = [Path(sys.executable).with_name("lmkit"), "check", tmp_path / "x.ipynb"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr.strip()) == (1, "Aborted!")
