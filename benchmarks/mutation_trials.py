"""Try answers against one check, in a fork that may hang or run out of memory. Linux only."""

import gc
import os
import signal
import time
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import click

from autograder.editions.exercises import Exercise
from autograder.hidden.scoring import score
from autograder.kernel.trial import silence_streams
from autograder.kernel.warming import warm_up
from autograder.kernel.watching import set_limits
from lmlib.checks.attempt import Answer, Attempt, attempt
from lmlib.checks.verdict import judge

SEED = "mutation"
# A mutant's processor time: this much, and up to as much again if the solution's check is slow.
SPARE_SECONDS, SLOWER = 1.0, 5


class Outcome(IntEnum):
    PASSED = 0
    WRONG = 1
    RAISED = 2
    STOPPED = 3


Check = Callable[[str, Answer], Outcome]


class _PartFailed(Exception):
    pass


def hidden(exercise: str, answer: Answer) -> Outcome:
    def until_a_part_fails(*arguments: Any) -> Attempt:
        result = attempt(*arguments)
        if result.error:
            raise _PartFailed from result.error
        return result

    try:
        share = score(exercise, answer, SEED, until_a_part_fails).share
    except _PartFailed as failure:
        return Outcome.WRONG if isinstance(failure.__cause__, AssertionError) else Outcome.RAISED
    return Outcome.PASSED if share == 1 else Outcome.WRONG


def public(exercise: str, answer: Answer) -> Outcome:
    verdict = judge(exercise, answer)
    if verdict.passed:
        return Outcome.PASSED
    return Outcome.RAISED if verdict.attempt and verdict.attempt.error else Outcome.WRONG


def outcomes(check: Check, exercise: Exercise, cells: list[str]) -> list[Outcome]:
    """The solution goes first, so that a fork has nothing to load. It goes last too, to show that
    no mutant has spoilt the check for those after it.
    """
    start = time.process_time()
    check(exercise.id, exercise.define(exercise.solution))
    seconds = SPARE_SECONDS + SLOWER * min(SPARE_SECONDS / SLOWER, time.process_time() - start)
    warm_up([])
    gc.freeze()
    answers = [exercise.define(cell) for cell in (*cells, exercise.solution)]
    found: list[Outcome] = []
    while len(found) < len(answers):
        found += _until_one_is_stopped(check, exercise.id, answers[len(found) :], seconds)
    if found.pop() != Outcome.PASSED:
        raise click.ClickException(f"The solution of {exercise.id} fails. Run `lmgrade audit`.")
    return found


def _until_one_is_stopped(
    check: Check, exercise: str, answers: list[Answer], seconds: float
) -> list[Outcome]:
    """Answers share a fork, since forking with torch loaded costs more than most checks do."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            silence_streams()
            set_limits(sandboxed=False)
            for answer in answers:
                signal.setitimer(signal.ITIMER_PROF, seconds)
                os.write(writing, bytes([check(exercise, answer)]))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        found = list(map(Outcome, pipe.read()))
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code > 0:
        raise click.ClickException(f"A check of {exercise} itself broke. Run `lmgrade audit`.")
    return found + [Outcome.STOPPED] * (code < 0)
