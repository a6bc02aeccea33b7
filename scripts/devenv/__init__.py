"""The set-up behind dev.py: a fitting Python, system libraries and virtual environments."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOCAL = ROOT / ".dev"
# Several checkouts may share what is downloaded.
DOWNLOADS = Path(os.environ.get("STONEWRIGHT_DEV_DIR") or LOCAL).expanduser().resolve()
WINDOWS = os.name == "nt"


class SetupError(Exception):
    """Something only the user can put right. The message says how."""


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Run a step of the set-up in view of the user, keeping standard output for results."""
    return subprocess.call([str(word) for word in command], stdout=sys.stderr) == 0


def answer_of(*command: str | Path) -> str | None:
    """What a command prints, or None if it is missing or fails."""
    try:
        words = [str(word) for word in command]
        return subprocess.check_output(words, stderr=subprocess.DEVNULL, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
