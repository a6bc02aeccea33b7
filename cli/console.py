"""What a command prints: its progress, its notes and a refusal, and nothing of Blender's."""

import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from ..geometry.core.errors import StonewrightError, StonewrightWarning

_QUIET_SECONDS = 10.0  # between two lines about one step
_INTERRUPTED = 130  # the shell's exit status for Ctrl+C


class Console:
    def __init__(self, output: TextIO, errors: TextIO) -> None:
        self._output, self._errors = output, errors
        self._started = self._last_line = time.perf_counter()
        self._step = ""

    def say(self, step: str) -> None:
        self._step = step
        self._print(step)

    def progress(self, share: float) -> None:
        """Say how far the last step has come, if it is taking long."""
        if 0 < share < 1 and time.perf_counter() - self._last_line > _QUIET_SECONDS:
            self._print(f"{self._step}: {share:.0%}")

    def note(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, StonewrightWarning):
            print(f"Note: {message}", file=self._errors, flush=True)

    def _print(self, words: str) -> None:
        self._last_line = time.perf_counter()
        seconds = self._last_line - self._started
        print(f"[{seconds:5.1f} s] {words}", file=self._output, flush=True)


@contextmanager
def own_console() -> Iterator[Console]:
    """A console, with all other writers muted. A refusal ends the program with its message."""
    output, errors = _taken(sys.stdout), _taken(sys.stderr)
    # On Windows, the old streams would go on writing to a console that their numbers have left.
    sys.stdout = sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8")
    console = Console(output, errors)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = console.note
            warnings.simplefilter("always", StonewrightWarning)
            yield console
    except (StonewrightError, OSError) as refusal:
        sys.exit(f"Error: {refusal}")
    except KeyboardInterrupt:
        print("Stopped.", file=errors, flush=True)
        sys.exit(_INTERRUPTED)
    finally:
        sys.stderr = errors  # for the message or the traceback. Blender still prints as it exits.


def _taken(stream: TextIO) -> TextIO:
    """A stream to where another led, which now leads nowhere."""
    own = os.fdopen(os.dup(stream.fileno()), "w", 1, stream.encoding, errors="replace")
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return own
