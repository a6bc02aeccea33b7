"""The one cache for results that are worked out from stored data."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from ...geometry.core.steps import Steps
from .events import on

T = TypeVar("T")

_caches: list["Cache[Any]"] = []


class Cache(Generic[T]):
    """The few values that were used last. All are dropped when another file is opened.

    Undo and the user's edits tell a cache nothing. So either its key is a digest of all that the
    value was made from, or the caller checks the value before it is used.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Hashable, T] = {}
        _caches.append(self)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        value = self._values[key] if key in self._values else make()
        self.put(key, value)
        return value

    def get_in_steps(self, key: Hashable, make: Steps[T]) -> Steps[T]:
        value = self._values[key] if key in self._values else (yield from make)
        self.put(key, value)
        return value

    def peek(self, key: Hashable) -> T | None:
        return self._values.get(key)

    def put(self, key: Hashable, value: T) -> None:
        self.pop(key)
        self._values[key] = value
        if len(self._values) > self._size:
            del self._values[next(iter(self._values))]

    def pop(self, key: Hashable) -> T | None:
        return self._values.pop(key, None)


@on("load_pre", "unregister")
def _clear_all(*_: object) -> None:
    for cache in _caches:
        cache._values.clear()
