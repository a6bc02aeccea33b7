"""What a root shows: an unlinked collection of small meshes, which it instances.

The collection is only a cache of the root's state. A duplicated root shares it until either is
edited, and it is made anew if it goes missing.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from .materials import WATER, PaletteMaterials

_KEY, _FINGERPRINT, _BOX = "stonewright_key", "stonewright_fingerprint", "stonewright_box"
_STATE, _COUNT = "stonewright_state", "stonewright_count"
WASH = " wash"  # after the key of the chunk along whose shore it lies


class Chunks:
    """The meshes of one root by key. Looking changes nothing; call `claim` before writing."""

    def __init__(self, root: bpy.types.Object) -> None:
        self._root = root
        collection: Any = root.instance_collection
        self._collection: Any = collection if collection and _STATE in collection else None

    @property
    def materials(self) -> PaletteMaterials:
        return PaletteMaterials(self._collection)

    @property
    def is_painted(self) -> bool:
        return self._collection is not None and self.materials.is_whole

    @property
    def is_intact(self) -> bool:
        """Whether no chunk and no material has been deleted since the state was recorded."""
        return self.is_painted and self._collection.get(_COUNT) == len(self._objects)

    def is_of(self, state: str) -> bool:
        return self.is_intact and self._collection[_STATE] == state

    def __iter__(self) -> Iterator[str]:
        return iter(self._objects)

    def __contains__(self, key: str) -> bool:
        return key in self._objects

    def mesh(self, key: str) -> bpy.types.Mesh:
        return self._objects[key].data

    def boxes(self) -> tuple[list[Any], Floats]:
        """The chunks that were written with their points, and the (n, 2, 3) boxes round those."""
        boxes = {obj: box.to_list() for obj in self._objects.values() if (box := obj.get(_BOX))}
        return list(boxes), np.array(list(boxes.values())).reshape(-1, 2, 3)

    def part(self, key: str) -> Any:
        return self._objects.get(key)

    def fingerprint(self, key: str) -> str | None:
        return self._objects[key].get(_FINGERPRINT) if key in self._objects else None

    def claim(self) -> None:
        """Give the root a collection that no other root shows."""
        root, collection = self._root, self._collection
        if root.instance_type != "COLLECTION":
            root.instance_type = "COLLECTION"
        if collection is None:
            collection = bpy.data.collections.new(f"{root.name} Chunks")
            collection[_STATE] = ""
        elif collection.users > 1 + collection.use_fake_user or collection.library:
            collection = _copy(collection, f"{root.name} Chunks")
        else:
            return
        self._collection = root.instance_collection = collection
        self.__dict__.pop("_objects", None)

    def write(
        self,
        key: str,
        fingerprint: str,
        fill: Callable[[bpy.types.Mesh], None],
        points: Floats | None = None,
    ) -> Any:
        """Fill a chunk's mesh, and give its object."""
        obj: Any = self._objects.get(key)
        if obj is None:
            name = f".{self._collection.name} {key}"
            obj = self._objects[key] = bpy.data.objects.new(name, bpy.data.meshes.new(name))
            obj[_KEY] = key
            self._collection.objects.link(obj)
        elif obj.data.users > 1:  # appending a town twice can leave it so
            obj.data = bpy.data.meshes.new(obj.name)
        fill(obj.data)
        obj[_FINGERPRINT] = fingerprint
        if points is not None and len(points):
            axes = np.ascontiguousarray(points.T)  # which is several times quicker to reduce
            obj[_BOX] = [*axes.min(axis=1).tolist(), *axes.max(axis=1).tolist()]
        return obj

    def invalidate(self) -> None:
        """Make every chunk count as out of date."""
        for obj in self._objects.values():
            obj[_FINGERPRINT] = ""

    def remove(self, keys: list[str]) -> None:
        objects = [self._objects.pop(key) for key in keys if key in self._objects]
        if objects:
            bpy.data.batch_remove([*objects, *(obj.data for obj in objects if obj.data.users == 1)])

    def record_state(self, state: str) -> None:
        """Record which state of the root the chunks now show."""
        self._collection[_STATE], self._collection[_COUNT] = state, len(self._objects)

    @cached_property
    def _objects(self) -> dict[str, Any]:
        objects = self._collection.objects if self._collection else ()
        return {key: obj for obj in objects if (key := obj.get(_KEY))}


def is_water(obj: bpy.types.Object) -> bool:
    """Whether an object is the water of a town or a terrain, or the wash along a shore."""
    return str(obj.get(_KEY, "")).endswith((WATER, WASH))


def _copy(original: bpy.types.Collection, name: str) -> bpy.types.Collection:
    collection = original.copy()
    collection.name = name
    copies = PaletteMaterials(collection).detach()
    for obj in list(collection.objects):
        collection.objects.unlink(obj)
        twin: Any = obj.copy()
        if twin.type == "MESH":
            twin.data = obj.data.copy()
            for slot, material in enumerate(twin.data.materials):
                twin.data.materials[slot] = copies.get(material, material)
        collection.objects.link(twin)
    return collection
