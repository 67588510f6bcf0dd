"""The files that are generated from a notebook's source and committed."""

from pathlib import Path

import nbformat

from autograder.answers.spec import mutants_of
from autograder.editions.exercises import Exercise, exercises_of
from autograder.editions.source import instructor_edition
from autograder.editions.student import student_edition
from lmlib.checks import fingerprints
from lmlib.checks.cases import run_cases
from lmlib.locations import bundled


def generated_files(name: str) -> dict[Path, str]:
    """The student edition and each exercise's fingerprints, as they should be."""
    notebook = nbformat.writes(student_edition(instructor_edition(name))) + "\n"
    return {bundled("notebooks") / f"{name}.ipynb": notebook} | {
        fingerprints.path_of(exercise.id): fingerprints.to_json(_fingerprints(exercise))
        for exercise in exercises_of(name)
    }


def stale_files(name: str) -> dict[Path, str]:
    return {
        path: text
        for path, text in generated_files(name).items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def _fingerprints(exercise: Exercise) -> list[fingerprints.Fingerprint]:
    found = []
    for mutant in mutants_of(exercise.id):
        attempts = run_cases(exercise.id, exercise.define(mutant.applied_to(exercise.solution)))
        # These are known by what they do, and may well return the right values.
        if not any(each.changed_argument or each.forbidden_call for each in attempts):
            outputs = [fingerprints.output_of(each) for each in attempts]
            found.append(fingerprints.Fingerprint(mutant.mistake, outputs))
    return found
