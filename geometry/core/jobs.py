"""Pausing a call that has long work in it, without a thread.

A `Job` makes its call, and takes the steps that the call passes to `take_steps`. When its time is
up, it leaves the call by an exception, as a refusal would, and keeps the steps. It goes on with
them later. Once they have ended it makes the call again, and `take_steps` gives their result at
once. So only the long loop has to be a generator, and all that leads to it is plain functions.

Whatever comes before the steps runs twice, and must change nothing. For that reason only a call's
first steps are paused. Work that makes several long calls is a generator, and uses `as_steps`.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Generic, TypeVar

from .steps import Steps, finish

T = TypeVar("T")

_running: list["Job[Any] | None"] = [None]  # the innermost last; None where nothing may pause


class _Paused(BaseException):
    """Leaves a job's call. It is no `Exception`, so that only clean-up code sees it."""


class Job(Generic[T]):
    """A call that is made bit by bit with `advance`, until it `is_done` and has its `result`."""

    result: T

    def __init__(self, call: Callable[[], T]) -> None:
        self.share, self.is_done = 0.0, False
        self._call = call
        self._steps: Steps[Any] | None = None  # while they last
        self._name = ""  # of the steps' generator
        self._outcome: tuple[Any, Exception | None] | None = None  # once they have ended
        self._deadline = 0.0
        self._may_pause = False  # true from the start of the call to its first steps

    def advance(self, seconds: float) -> bool:
        """Work for about so long, and say whether the call has ended. Its errors are raised."""
        self._deadline = time.monotonic() + seconds
        with _innermost(self):
            try:
                self._go_on()
                self._may_pause = True
                self.result, self.is_done = self._call(), True
            except _Paused:
                pass
        return self.is_done

    def close(self) -> None:
        """Give up any work that is left, which cleans up after itself."""
        steps, self._steps, self._outcome = self._steps, None, None
        if steps:
            steps.close()

    def _take(self, steps: Steps[Any]) -> Any:
        self._may_pause = False
        # The call may go another way the second time, if the steps have mended something.
        name = getattr(steps, "__qualname__", "")
        if self._outcome is None or name != self._name:
            self._steps, self._name, self._outcome = steps, name, None
            self._go_on()
        assert self._outcome
        (result, error), self._outcome = self._outcome, None
        if error:
            raise error
        return result

    def _go_on(self) -> None:
        while self._steps:
            try:
                self.share = next(self._steps)
            except StopIteration as end:
                self._steps, self._outcome = None, (end.value, None)
            except Exception as error:  # It is raised again where the call can handle it.
                self._steps, self._outcome = None, (None, error)
            else:
                if time.monotonic() >= self._deadline:
                    raise _Paused


def take_steps(steps: Steps[T], report: Callable[[float], object]) -> T:
    """The result of steps. Where no job can pause them, `report` hears of each."""
    if (job := _running[-1]) and job._may_pause:
        return job._take(steps)
    with at_once():
        return finish(steps, report)


def as_steps(call: Callable[[], T]) -> Steps[T]:
    """A long call as a part of other steps, so that these can be paused within it."""
    if (outer := _running[-1]) is None:
        return call()
    with closing(Job(call)) as job:
        while not job.advance(outer._deadline - time.monotonic()):
            yield job.share
    return job.result


@contextmanager
def at_once() -> Iterator[None]:
    """Pause no steps in a block, such as a callback, which an exception cannot leave."""
    with _innermost(None):
        yield


@contextmanager
def _innermost(job: Job[Any] | None) -> Iterator[None]:
    _running.append(job)
    try:
        yield
    finally:
        _running.pop()
