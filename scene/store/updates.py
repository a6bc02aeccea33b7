"""A setting's change: its `Signal` is sent, and a failure takes the change back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

import bpy

from ...geometry.core.jobs import as_steps, at_once, take_steps
from ...geometry.core.memory import within_memory
from ...geometry.core.steps import Steps

T = TypeVar("T")


class Signal(Generic[T]):
    """A field's `update`. Features connect to it, so that a schema imports none of them."""

    def __init__(self) -> None:
        self._handlers: list[Callable[[T], None]] = []

    def connect(self, handler: Callable[[T], None]) -> Callable[[T], None]:
        self._handlers.append(handler)
        return handler

    def send(self, settings: T) -> None:
        for handler in self._handlers:
            handler(settings)


class Setting(NamedTuple):
    """A field that has a signal, in one group of settings."""

    settings: Any
    name: str

    @property
    def label(self) -> str:
        return self._property.name

    @property
    def _property(self) -> Any:
        return self.settings.bl_rna.properties[self.name]

    def read(self) -> Any:
        value = getattr(self.settings, self.name)
        return value[:] if getattr(self._property, "is_array", False) else value

    def write(self, value: Any) -> None:
        """Set the value, and send no signal."""
        with updated_by(lambda _: None):
            bpy.types.PropertyGroup.__setattr__(self.settings, self.name, value)

    def send(self) -> None:
        signal = self.settings.SIGNALS[self.name]
        within_memory(f"this change of {self.label}", signal.send)(self.settings)

    def send_at_once(self) -> None:
        with at_once():
            self.send()

    def assign(self, value: Any) -> None:
        """Set the value for a script. Blender would only print what its own update raises."""
        take_steps(self._assigned(value), lambda share: None)

    def _assigned(self, value: Any) -> Steps[None]:
        before = self.read()
        self.write(value)
        try:
            yield from as_steps(self.send)
        except BaseException:
            self.write(before)
            raise


_updaters: list[Callable[[Setting], None]] = [Setting.send_at_once]  # The last is used.


def update(setting: Setting) -> None:
    """Follow a change that Blender has made."""
    _updaters[-1](setting)


@contextmanager
def updated_by(updater: Callable[[Setting], None]) -> Iterator[None]:
    _updaters.append(updater)
    try:
        yield
    finally:
        _updaters.pop()
