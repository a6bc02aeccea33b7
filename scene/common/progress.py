"""Showing how far long work has come."""

import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import bpy

from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import take_steps
from ...geometry.core.steps import Steps

Arguments = ParamSpec("Arguments")
T = TypeVar("T")
Progress = Callable[[float], object]

_UNSHOWN_SECONDS = 0.5


def run_steps(steps: Steps[T], progress: Progress | None = None) -> T:
    """The result of long work, which the user sees and can stop. `progress` hears of each step."""
    if not (callable(progress) or any(progress is off for off in (None, False))):
        raise StonewrightError(
            f"The progress is {progress!r:.60}. Give a function of the share that is done, or None."
        )
    windows, shown_from = bpy.context.window_manager, time.monotonic() + _UNSHOWN_SECONDS
    is_shown = False

    def report(share: float) -> None:
        nonlocal is_shown
        if time.monotonic() > shown_from:  # Work that cannot be paused is shown at the pointer.
            windows.progress_begin(0, 1)
            windows.progress_update(share)
            is_shown = True
        if progress:
            progress(share)

    try:
        result = take_steps(steps, report)
    finally:
        if is_shown:
            windows.progress_end()
    if progress:
        progress(1.0)
    return result


def long_work(steps: Callable[Arguments, Steps[T]]) -> Callable[Arguments, T]:
    """Make a call of the API, which uses `run_steps`, of a generator of steps."""

    @wraps(steps)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> T:
        return run_steps(steps(*arguments, **options))

    return run
