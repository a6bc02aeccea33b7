"""Linked duplicates that a root shows among its chunks, with a list of their own.

A duplicate is replaced and never changed, so the copies of a root can share those that they keep.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats
from ...geometry.core.hashing import checksum_of
from .ownership import delete_unused

_LIST, _SOURCE, _PLACE = "stonewright_duplicates", "stonewright_source", "stonewright_place"


class Duplicate(NamedTuple):
    """A linked duplicate to be made of an object that is hidden."""

    hidden: Any
    matrix: Floats

    def make(self, name: str) -> Any:
        """A new object that shows. It is in no collection yet."""
        obj = self.hidden.copy()
        obj.name, obj.hide_viewport, obj.hide_render = name, False, False
        obj.matrix_basis = Matrix(self.matrix.tolist())
        for label in [key for key in obj.keys() if key.startswith("stonewright_")]:  # noqa: SIM118
            del obj[label]
        return obj

    @property
    def place(self) -> str:
        """A key that is equal for equal matrices."""
        return f"{checksum_of([self.matrix.astype(np.float32)]):x}"


class Duplicates:
    """Looking changes nothing. Call `replace` only once the chunks are claimed."""

    def __init__(self, root: bpy.types.Object) -> None:
        self._collection: Any = root.instance_collection

    def __len__(self) -> int:
        return len(self._list)

    def keys(self) -> list[str]:
        return list(self._list.keys())

    def present(self, keys: Iterable[str]) -> dict[str, Any]:
        """The objects of some keys, but for those that have been deleted."""
        listed = self._list
        found = {key: obj for key in keys if (obj := listed.get(key))}
        linked = set(self._collection.objects) if found else set()
        return {key: obj for key, obj in found.items() if obj in linked}

    def replace(self, keys: Iterable[str], wanted: Mapping[str, Duplicate]) -> None:
        """Show some duplicates in place of those with some keys. What is as wanted stays."""
        changed = {*keys, *wanted}
        old = self.present(changed)
        for key, each in wanted.items():
            if key in old and (old[key][_SOURCE], old[key][_PLACE]) == (each.hidden, each.place):
                changed.remove(key)
                del old[key]
        if not changed:
            return
        if _LIST not in self._collection:
            self._collection[_LIST] = {}
        listed = self._list
        for key in changed:
            listed.pop(key, None)
        for obj in old.values():
            self._collection.objects.unlink(obj)
        delete_unused(*old.values())
        for key in sorted(changed.intersection(wanted)):
            each = wanted[key]
            obj = listed[key] = each.make(f"{each.hidden.name[:40]} {key}")
            obj[_SOURCE], obj[_PLACE] = each.hidden, each.place
            self._collection.objects.link(obj)

    @property
    def _list(self) -> Any:
        return self._collection.get(_LIST, {}) if self._collection else {}
