"""A long random run of every operator, with undo, copies, deletions and reopening.

python3 scripts/dev.py python scripts/stress.py [--steps 10000] [--seed 0] [--artist]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import stonewright as sw

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from random_run import ARTIST_STEPS, STEPS, RandomRun


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--artist", action="store_true", help="mostly select and detail towns")
    options = parser.parse_args()
    sw.register()
    with tempfile.TemporaryDirectory() as folder:
        run = RandomRun(options.seed, Path(folder), ARTIST_STEPS if options.artist else STEPS)
        run.run(options.steps, lambda done: print(f"Step {done:,}", flush=True))
    print(f"Passed {options.steps:,} steps, in which {run.finished.total():,} operators finished.")
    print("Never finished:", ", ".join(sorted(set(run.operators) - set(run.finished))))


if __name__ == "__main__":
    main()
