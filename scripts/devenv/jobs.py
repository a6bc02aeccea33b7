"""Runs the tests in several processes. tests/plugins/jobs.py shares the files out among them."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path

from . import ROOT
from .environments import child_variables

_MOST_JOBS = 4  # Each holds a Blender in memory.


def default_jobs() -> int:
    return min(os.cpu_count() or 1, _MOST_JOBS)


def run_jobs(pytest: list[str | Path], count: int) -> int:
    """Runs a pytest command `count` times at once. The first prints as it goes, the rest after."""
    # OpenBLAS's waiting threads spin, on cores that the other jobs need.
    variables = {"OPENBLAS_NUM_THREADS": "1", **child_variables()}
    with tempfile.TemporaryDirectory() as claims:
        command = [*map(str, pytest), f"--claims={claims}", "-o", "console_output_style=classic"]
        logs = [Path(claims, f"{number}.log") for number in range(1, count)]
        jobs = [subprocess.Popen(command, cwd=ROOT, env=variables)]
        for log in logs:
            with log.open("wb") as file:
                output = {"stdout": file, "stderr": subprocess.STDOUT}
                jobs.append(subprocess.Popen(command, cwd=ROOT, env=variables, **output))
        codes = [job.wait() for job in jobs]
        for log in logs:
            print(log.read_text(errors="replace"), end="", flush=True)
    print(f"{sum(map(bool, codes))} of {count} jobs failed." if any(codes) else "All jobs passed.")
    return max(map(abs, codes))
