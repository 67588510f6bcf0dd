"""Time `lmkit embed` on Brown's test part, and on ten times as many sentences.

    ./run python benchmarks/embedding.py CHECKPOINT

CHECKPOINT is a folder from `lmkit train bilm`. It prints Markdown tables, and fails if a target is
missed. The time for an empty file is the start-up, which is taken off before the two are compared.
"""

import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import LMKIT, Cost, Target, judge, measure

ROUNDS = 3
COPIES = (0, 1, 10)


def embed(checkpoint: str, text: Path) -> Cost:
    out = text.with_name("out")
    cost, _ = measure(LMKIT, "embed", checkpoint, "--text", text, "--out", out, "--device", "cpu")
    shutil.rmtree(out)
    return cost


def main(checkpoint: str) -> None:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        measure(LMKIT, "data", "export", "brown", folder)
        text = (folder / "test.txt").read_text(encoding="utf-8")
        for copies in COPIES:
            (folder / f"{copies}.txt").write_text(text * copies, encoding="utf-8")
        rounds = [[embed(checkpoint, folder / f"{n}.txt") for n in COPIES] for _ in range(ROUNDS)]
    costs = [Cost(*map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
    print("| lines | seconds | peak MiB |\n| ---: | ---: | ---: |")
    for copies, cost in zip(COPIES, costs, strict=True):
        lines = copies * len(text.splitlines())
        print(f"| {lines:,} | {cost.seconds:.1f} | {cost.mebibytes:.0f} |")
    start, once, tenfold = costs
    slower = (tenfold.seconds - start.seconds) / (once.seconds - start.seconds)
    targets = [
        Target("time for ten times the text", slower, 12),
        Target("memory for ten times the text", tenfold.mebibytes / once.mebibytes, 1.1),
    ]
    sys.exit(0 if judge(targets) else 1)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
