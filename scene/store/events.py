"""Functions that run on Blender's events, for as long as Stonewright is registered."""

from collections.abc import Callable
from typing import TypeVar

import bpy

from ...geometry.core.jobs import at_once

Handler = TypeVar("Handler", bound=Callable[..., None])

HANDLERS: list[tuple[str, Callable[..., None]]] = []  # in the order of definition


def on(*events: str) -> Callable[[Handler], Handler]:
    """Call a function on some events of `bpy.app.handlers`, or on "unregister"."""

    def add(handler: Handler) -> Handler:
        guarded = bpy.app.handlers.persistent(at_once()(handler))
        HANDLERS.extend((event, guarded) for event in events)
        return handler

    return add
