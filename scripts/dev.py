#!/usr/bin/env python3
"""Run Stonewright from a checkout. Each command first sets up what it needs, under .dev/."""

# This file and devenv/ run on whichever Python 3 the machine has, with no packages.
from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from devenv import ROOT, SetupError
from devenv.environments import PYTHON_FOR_BPY, bpy_python, child_variables, lint_python
from devenv.extension_zip import build_zip
from devenv.jobs import default_jobs, run_jobs

BENCHMARKS = {path.stem[len("bench_") :]: path for path in ROOT.glob("scripts/bench_*.py")}


def demo(bpy: str | None, arguments: list[str]) -> int:
    """[NAME] [--draft] [--out DIR]: build and render an example scene, by default into out/"""
    return run(bpy_python(bpy), "-m", "stonewright", "demo", "--out", ROOT / "out", *arguments)


def test(bpy: str | None, arguments: list[str]) -> int:
    """[--jobs N] [pytest's arguments]: run the tests; with no arguments, on several cores"""
    parser = argparse.ArgumentParser(prog="dev.py test", add_help=False, allow_abbrev=False)
    parser.add_argument("--jobs", type=int, default=1 if arguments else default_jobs())
    options, arguments = parser.parse_known_args(arguments)
    # The tests start many Pythons, and each would compile the source afresh.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [bpy_python(bpy), "-m", "pytest", *arguments]
    return run_jobs(command, options.jobs) if options.jobs > 1 else run(*command, folder=ROOT)


def lint(bpy: str | None, arguments: list[str]) -> int:
    """[--fix]: check the code with ruff and mypy"""
    if arguments not in ([], ["--fix"]):
        raise SetupError("lint takes no argument but --fix.")
    checks = [
        ["ruff", "check", "--output-format=concise", *arguments],
        ["ruff", "format", *([] if arguments else ["--check"])],
        ["mypy", "--package", "stonewright"],
    ]
    python = lint_python()
    return max(abs(run(python, "-m", *check, folder=ROOT)) for check in checks)


def build(bpy: str | None, arguments: list[str]) -> int:
    """[--out DIR]: make the extension's zip, by default in dist/; it needs no bpy"""
    parser = argparse.ArgumentParser(prog="dev.py build")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder to write to")
    print(build_zip(parser.parse_args(arguments).out.expanduser().resolve()))
    return 0


def bench(bpy: str | None, arguments: list[str]) -> int:
    """[NAME [its arguments]]: run scripts/bench_NAME.py, or every benchmark"""
    names = arguments[:1] or sorted(BENCHMARKS)
    if not names or names[0] not in BENCHMARKS:
        raise SetupError(f"Name one of the benchmarks: {', '.join(sorted(BENCHMARKS))}.")
    python = bpy_python(bpy)
    return max(abs(run(python, BENCHMARKS[name], *arguments[1:])) for name in names)


def python(bpy: str | None, arguments: list[str]) -> int:
    """[SCRIPT [its arguments]]: run Python with bpy and stonewright importable"""
    return run(bpy_python(bpy), *arguments)


def setup(bpy: str | None, arguments: list[str]) -> int:
    """only set up, and print the path of the environment's Python"""
    print(bpy_python(bpy))
    return 0


COMMANDS = {each.__name__: each for each in (demo, test, lint, build, bench, python, setup)}


def run(*command: str | Path, folder: Path | None = None) -> int:
    return subprocess.call([str(word) for word in command], cwd=folder, env=child_variables())


def main() -> int:
    listing = "\n".join(f"  {name:7}{command.__doc__}" for name, command in COMMANDS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--bpy",
        choices=list(PYTHON_FOR_BPY),
        help="Blender's version (default: one that fits a Python on this machine)",
    )
    parser.add_argument("command", choices=list(COMMANDS), metavar="COMMAND")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="passed on to the command")
    options = parser.parse_args()
    try:
        return COMMANDS[options.command](options.bpy, options.arguments)
    except SetupError as error:
        print(error, file=sys.stderr)
    except KeyboardInterrupt:
        print("\nInterrupted. It is safe to run the same command again.", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
