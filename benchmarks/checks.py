"""Time every public check, on the reference solution and on a failing answer.

python benchmarks/checks.py [NOTEBOOK…]

"First" is the first check in a process that has run only the notebook's given cells and the
answer, as in a fresh kernel. "Warm" is the median of the next three. The failing answer is the
exercise's first mutant that ends, since one that does not is given three seconds on purpose.
"""

import io
import multiprocessing
import os
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing.connection import Connection
from statistics import median

import click
from measuring import Target, judge

import lmlib

LIMIT_SECONDS = 0.5
COLUMNS = ("right, first", "right, warm", "wrong, first", "wrong, warm")


def time_check(given: str, exercise: str, cell: str, results: Connection) -> None:
    names: dict[str, object] = {"__name__": "__main__", "lmlib": lmlib}
    exec(f"{given}\n{cell}", names)
    seconds, report = [], io.StringIO()
    for _ in range(4):
        with redirect_stdout(report), redirect_stderr(report):
            start = time.perf_counter()
            exec(f"lmlib.check({exercise!r})", names)
            seconds.append(time.perf_counter() - start)
    results.send((seconds[0], median(seconds[1:]), report.getvalue().startswith("✓")))


def time_notebook(given: str, answers: list[tuple[str, str]], results: Connection) -> None:
    """Fork for each answer where that is safe, so that torch is imported once and not 160 times."""
    exec(given, {"__name__": "__main__"})
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    for exercise, cell in answers:
        process = context.Process(target=time_check, args=(given, exercise, cell, results))  # type: ignore[attr-defined]
        process.start()
        process.join()
        if process.exitcode:
            return


@click.command(help=__doc__)
@click.argument("notebooks", nargs=-1)
def main(notebooks: tuple[str, ...]) -> None:
    # Imported here, so that the timed processes have none of what these bring.
    from autograder.answers.spec import mutants_of
    from autograder.editions.exercises import exercises_of
    from autograder.editions.source import source_files

    names = [name for name in source_files() if name.startswith(notebooks or "")]
    if not names:
        raise click.ClickException("No notebook starts with that. Give a number, such as 04.")
    os.environ["LMKIT_PROFILE"] = "tiny"
    context = multiprocessing.get_context("spawn")
    times: dict[str, list[float]] = {}
    print(f"| exercise (ms) | {' | '.join(COLUMNS)} |\n| --- |{' ---: |' * len(COLUMNS)}")
    for name in names:
        exercises, answers = exercises_of(name), []
        for each in exercises:
            mutant = next(one for one in mutants_of(each.id) if one.mistake != "never-ends")
            answers += [(each.id, each.solution), (each.id, mutant.applied_to(each.solution))]
        reader, writer = context.Pipe(duplex=False)
        process = context.Process(target=time_notebook, args=(exercises[0].given, answers, writer))
        process.start()
        writer.close()
        for each in exercises:
            (*right, passed), (*wrong, mutant_passed) = reader.recv(), reader.recv()
            if not passed or mutant_passed:
                raise click.ClickException(f"{each.id} is misjudged. Run `lmgrade audit`.")
            times[each.id] = right + wrong
            print(f"| {each.id} | {' | '.join(f'{1000 * t:.0f}' for t in right + wrong)} |")
        process.join()
    targets = []
    for number, column in enumerate(COLUMNS):
        seconds = {exercise: row[number] for exercise, row in times.items()}
        slowest = max(seconds, key=seconds.__getitem__)
        label = f"{column}: median {median(seconds.values()):.3f} s, slowest `{slowest}` (s)"
        targets.append(Target(label, seconds[slowest], LIMIT_SECONDS))
    sys.exit(not judge(targets))


if __name__ == "__main__":
    main()
