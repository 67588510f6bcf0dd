"""Train the library's other models on Brown with `lmkit train`, and compare with Kneser–Ney.

    ./run python benchmarks/models.py

It prints Markdown tables, and fails if a target is missed.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import LMKIT, Target, judge, measure

KINDS = ("loglinear", "window", "rnn")


def main() -> None:
    with TemporaryDirectory() as temporary:
        folders = {kind: Path(temporary, kind) for kind in KINDS}
        options = ("--corpus", "brown", "--device", "cpu", "--json")
        runs = {
            kind: measure(LMKIT, "train", kind, *options, "--out", folder)
            for kind, folder in folders.items()
        }
        # Only now, because a child's peak memory starts from its parent's.
        import lmlib

        brown = lmlib.corpus("brown")
        counted = lmlib.NgramModel.train(brown.train.sentences, 5, vocabulary=brown.vocabulary)
        baseline = lmlib.perplexity(counted, brown.valid)
        print("| model | valid | test | valid, mixed with Kneser–Ney | seconds | peak MiB |")
        print("| --- | ---: | ---: | ---: | ---: | ---: |")
        alone, mixed = {}, {}
        for kind, (cost, printed) in runs.items():
            result = json.loads(next(line for line in printed.splitlines() if line[:1] == "{"))
            mixture = lmlib.Mixture.tuned([lmlib.neural.load(folders[kind]), counted], brown.valid)
            alone[kind] = result["valid_perplexity"]
            mixed[kind] = lmlib.perplexity(mixture, brown.valid)
            print(
                f"| `{kind}` | {alone[kind]:.1f} | {result['test_perplexity']:.1f} "
                f"| {mixed[kind]:.1f} | {cost.seconds:.0f} | {cost.mebibytes:.0f} |"
            )
    targets = [
        Target("the linear model", alone["loglinear"], 200),
        Target("the window model mixed with Kneser–Ney", mixed["window"], round(baseline, 1)),
    ]
    sys.exit(0 if judge(targets) else 1)


if __name__ == "__main__":
    main()
