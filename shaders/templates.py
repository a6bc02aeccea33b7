"""Materials and node groups that are built once while Blender runs, and then copied.

Blender checks a whole tree at each edit, so building one takes a hundred times as long as copying
it. The templates are in temporary data, which is in no file and no undo step.
"""

import atexit
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from functools import cache
from typing import Any

import bpy
import numpy as np

MOST_TEMPLATES = 64  # Each change to a kit's patterns may add one.

_templates: dict[Hashable, Any] = {}
_release = ExitStack()


def from_template(name: str, key: Hashable, make: Callable[[Any], Any]) -> Any:
    """A new data-block of the file, equal to the one that `make` adds to a `BlendData`.

    `key` holds all that the block depends on. The block must not refer to any other.
    """
    if key not in _templates:
        if len(_templates) >= MOST_TEMPLATES:
            return make(bpy.data)
        _templates[key] = make(_temporary_data())
    block = _templates[key].copy()
    block.name = name
    return block


def free_templates() -> None:
    _templates.clear()
    _temporary_data.cache_clear()
    _release.close()


@cache
def _temporary_data() -> Any:
    context: Any = bpy.data.temp_data()
    data = _release.enter_context(context)
    # Blender 4.5 counts one reference to `data` too few, and would crash on freeing it twice. An
    # array that holds itself is never collected, so its reference makes up for that.
    holder = np.empty(2, object)
    holder[0], holder[1] = data, holder
    atexit.register(free_templates)  # for a script that never registers Stonewright
    _release.callback(atexit.unregister, free_templates)
    return data
