"""Long work as a generator of short steps, so that its caller can show it, pause it or stop it.

Each step yields the share of the work that is done, and the generator returns the result. Work
that is stopped gets `GeneratorExit` at a `yield`, so it cleans up in `finally` or `with`.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import update_wrapper
from typing import Generic, ParamSpec, TypeAlias, TypeVar

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
T = TypeVar("T")

Steps: TypeAlias = Generator[float, None, T]


def finish(steps: Steps[T], report: Callable[[float], object] = lambda share: None) -> T:
    """The result of taking every step at once."""
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as end:
                return end.value
            report(share)


class stepwise(Generic[Arguments, T]):
    """Makes a plain function of a generator of steps. Its `steps` is that generator."""

    def __init__(self, steps: Callable[Arguments, Steps[T]]) -> None:
        update_wrapper(self, steps)
        self.steps = steps

    def __call__(self, *arguments: Arguments.args, **options: Arguments.kwargs) -> T:
        return finish(self.steps(*arguments, **options))


def between(start: float, end: float, steps: Steps[T]) -> Steps[T]:
    """Steps as a part of larger work, whose share done they take from `start` to `end`."""
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as last:
                return last.value
            yield start + (end - start) * share


def map_steps(function: Callable[[Item], T], items: Sequence[Item]) -> Steps[list[T]]:
    """A function's result for each item, one in each step."""
    results = []
    for item in items:
        results.append(function(item))
        yield len(results) / len(items)
    return results
