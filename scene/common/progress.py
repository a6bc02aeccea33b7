"""Showing how far long work has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import bpy

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, finish

T = TypeVar("T")
Progress = Callable[[float], object]

_PARTS_WORTH_A_PROGRESS_BAR = 64


def run_steps(steps: Steps[T], progress: Progress | None = None) -> T:
    """The result of long work, which the user sees and can stop. `progress` hears of each step."""
    with progress_bar(1, progress):
        return finish(steps, progress or (lambda share: None))


@contextmanager
def progress_bar(parts: int, progress: Progress | None = None) -> Iterator[Callable[[int], None]]:
    """Show long work at the cursor, and tell the caller's own `progress` of any."""
    if not (callable(progress) or any(progress is off for off in (None, False))):
        raise StonewrightError(
            f"The progress is {progress!r:.60}. Give a function of the share that is done, or None."
        )
    windows = bpy.context.window_manager if parts >= _PARTS_WORTH_A_PROGRESS_BAR else None

    def report(done: int) -> None:
        if windows:
            windows.progress_update(done / parts)
        if progress:
            progress(done / max(parts, 1))

    if windows:
        windows.progress_begin(0, 1)
    try:
        yield report
        report(max(parts, 1))
    finally:
        if windows:
            windows.progress_end()
