"""What a root shows: an unlinked collection of small meshes, which it instances.

The collection is only a cache of the root's state. A duplicated root shares it until either is
edited, and it is made anew if it goes missing. It lists its chunks by key, so that nothing that a
user puts into it, not even a copy of a chunk, is taken for one.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, Ints
from .copies import models_of, show_copies
from .duplicates import Duplicates
from .materials import PaletteMaterials
from .ownership import delete_unused

_KEY, _FINGERPRINT, _BOX = "stonewright_key", "stonewright_fingerprint", "stonewright_box"
_STATE, _COUNT, _LIST = "stonewright_state", "stonewright_count", "stonewright_chunks"
_BOXES, _MODELS = "stonewright_boxes", "stonewright_models"
_OWN_USERS = 2  # of a chunk or the models: the collection, and its list


class Chunks:
    """The meshes of one root by key. Looking changes nothing; call `claim` before writing."""

    def __init__(self, root: bpy.types.Object) -> None:
        self._root = root
        collection: Any = root.instance_collection
        self._collection: Any = collection if collection and _STATE in collection else None
        self._found: dict[str, Any] = {}  # the chunks that were asked for; None for a missing one
        self._new_boxes: dict[int, list[float]] = {}

    @property
    def materials(self) -> PaletteMaterials:
        return PaletteMaterials(self._collection)

    @property
    def models(self) -> Any:
        """The object with the models that the chunks show copies of, if there is one."""
        return self._collection and self._collection.get(_MODELS)

    @property
    def is_painted(self) -> bool:
        return self._collection is not None and self.materials.is_whole

    @property
    def is_intact(self) -> bool:
        """Whether no chunk, duplicate, model or material was deleted since `record_state`."""
        if not self.is_painted or (_MODELS in self._collection and not self.models):
            return False
        count, duplicates = self._collection.get(_COUNT), Duplicates(self._root)
        if count == len(self._collection.objects) - bool(self.models) - len(duplicates):
            return True
        has_duplicates = len(duplicates.present(duplicates.keys())) == len(duplicates)
        return has_duplicates and count == len(self._all())

    @property
    def state(self) -> str:
        """The key of the root's state that the chunks show."""
        return str(self._collection.get(_STATE)) if self._collection else ""

    def is_of(self, state: str) -> bool:
        return self.is_intact and self._collection[_STATE] == state

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __contains__(self, key: str) -> bool:
        return self.part(key) is not None

    def part(self, key: str) -> Any:
        """A chunk's object, or None. Unlike iterating, this does not go over the others."""
        if key not in self._found and key in self._keys:
            obj = self._list[key]
            is_linked = obj and self._collection.objects.get(obj.name) == obj
            self._found[key] = obj if is_linked else None
        return self._found.get(key)

    def mesh(self, key: str) -> bpy.types.Mesh:
        return self.part(key).data

    def fingerprint(self, key: str) -> str | None:
        return self.part(key).get(_FINGERPRINT) if key in self else None

    def boxes(self) -> tuple[Ints, Floats]:
        """The numbers of the chunks that were written with points, and their (n, 2, 3) boxes."""
        if self._collection and _BOXES in self._collection:
            rows = np.array(self._collection[_BOXES])
        else:  # An older release kept each box on its chunk.
            numbered = ((key, obj) for key, obj in self._all().items() if key.isdigit())
            rows = np.array([(int(key), *obj[_BOX]) for key, obj in numbered if _BOX in obj])
        rows = rows.reshape(-1, 7)
        return rows[:, 0].astype(np.int64), rows[:, 1:].reshape(-1, 2, 3)

    def claim(self) -> None:
        """Give the root a collection that no other root shows."""
        root, old = self._root, self._collection
        if root.instance_type != "COLLECTION":
            root.instance_type = "COLLECTION"
        if old is not None and old.users <= 1 + old.use_fake_user and not old.library:
            if _LIST not in old:
                old[_LIST] = self._all()
            return
        originals = self._all()
        name = f"{root.name} Chunks"
        new = bpy.data.collections.new(name) if old is None else old.copy()
        new.name, new[_STATE], new[_LIST] = name, new.get(_STATE, ""), {}
        self._collection = root.instance_collection = new
        self._found, self._keys = {}, set()
        for key, obj in originals.items():
            new.objects.unlink(obj)
            self._add(key, obj.copy())
            self.own_mesh(key)
        self.claim_materials()

    def claim_materials(self) -> None:
        """Give a claimed collection materials that can be painted without recoloring others."""
        if not self.materials.is_shared(self._root):
            return
        copies, meshes = self.materials.detach(), list(map(self.own_mesh, list(self)))
        if self.models:
            models = self.models.copy()
            models.data = models.data.copy()
            meshes.append(models.data)
            self.set_models(models)
        for mesh in meshes:
            for slot, material in enumerate(mesh.materials):
                mesh.materials[slot] = copies.get(material, material)

    def set_models(self, models: bpy.types.Object) -> None:
        """Put other models in place of those that the chunks show."""
        old, self._collection[_MODELS] = self.models, models
        self._collection.objects.link(models)  # Append would put an unlinked one into the scene.
        if old:
            for key in list(self):
                if models_of(self.part(key)) == old:
                    show_copies(self.own_part(key), models)
            self._discard(old)

    def own_part(self, key: str) -> Any:
        """A chunk's object, to be changed. One that a user has linked elsewhere is left to them."""
        obj = self.part(key)
        if obj.users > _OWN_USERS or obj.library:
            self._collection.objects.unlink(obj)
            obj = self._add(key, obj.copy())
        return obj

    def own_mesh(self, key: str) -> Any:
        """A chunk's mesh, to be changed. One that something else may use is left as it is."""
        obj = self.own_part(key)
        # Append with Reuse Local Data hands out a mesh again that it has appended before.
        if (old := obj.data).users > 1 or old.library or old.library_weak_reference:
            obj.data = old.copy()
            delete_unused(old)
        return obj.data

    def write(
        self,
        key: str,
        fingerprint: str,
        fill: Callable[[bpy.types.Mesh], None],
        points: Floats | None = None,
    ) -> Any:
        """Fill a chunk's mesh, and give its object."""
        if key not in self:
            name = f".{self._collection.name} {key}"
            self._add(key, bpy.data.objects.new(name, bpy.data.meshes.new(name)))[_KEY] = key
        fill(self.own_mesh(key))
        obj = self.part(key)
        obj[_FINGERPRINT] = fingerprint
        if points is not None and len(points):
            axes = np.ascontiguousarray(points.T)  # which is several times quicker to reduce
            self._new_boxes[int(key)] = [*axes.min(axis=1).tolist(), *axes.max(axis=1).tolist()]
        return obj

    def forget_state(self) -> None:
        """Make the next edit look at the whole root, and not only near itself."""
        if self._collection and not self._collection.library:
            self._collection[_STATE] = ""

    def invalidate(self) -> None:
        """Make every chunk count as out of date."""
        self._collection[_LIST] = present = self._all()
        self._found, self._keys = present, set(present)
        for obj in present.values():
            obj[_FINGERPRINT] = ""

    def remove(self, keys: Iterable[str]) -> None:
        objects = {key: obj for key in keys if (obj := self.part(key))}
        for key, obj in objects.items():
            self._list.pop(key, None)
            self._collection.objects.unlink(obj)
            self._found[key] = None
        delete_unused(*objects.values())
        if objects and (models := self.models) and models.users <= _OWN_USERS:
            del self._collection[_MODELS]
            self._discard(models)

    def record_state(self, state: str) -> None:
        """Record which state of the root the chunks now show."""
        numbers, boxes = self.boxes()
        gone = [int(key) for key, obj in self._found.items() if not obj and key.isdigit()]
        kept = np.column_stack([numbers, boxes.reshape(-1, 6)])[
            ~np.isin(numbers, [*gone, *self._new_boxes])
        ]
        new = [(number, *box) for number, box in self._new_boxes.items()]
        if _BOXES in self._collection:
            del self._collection[_BOXES]  # Blender corrupts an array that changes its length.
        self._collection[_BOXES] = np.append(kept, new)
        count = len(self._keys) - sum(obj is None for obj in self._found.values())
        self._collection[_STATE], self._collection[_COUNT] = state, count

    def _add(self, key: str, obj: Any) -> Any:
        self._collection.objects.link(obj)
        self._found[key] = self._collection[_LIST][key] = obj
        self._keys.add(key)
        return obj

    def _discard(self, models: Any) -> None:
        if self._collection.objects.get(models.name) == models:
            self._collection.objects.unlink(models)
        delete_unused(models)

    def _all(self) -> dict[str, Any]:
        if len(self._found) < len(self._keys):
            linked = set(self._collection.objects)
            listed = {key: obj if obj in linked else None for key, obj in self._list.items()}
            self._found = listed | self._found
        return {key: obj for key, obj in self._found.items() if obj}

    @cached_property
    def _keys(self) -> set[str]:
        """The keys that are or were listed."""
        return set(self._list.keys())

    @property
    def _list(self) -> Any:
        if self._collection is None:
            return {}
        listed = self._collection.get(_LIST)
        return self._unlisted if listed is None else listed

    @cached_property
    def _unlisted(self) -> dict[str, Any]:
        """The chunks of an older release, which kept no list. A copy comes after its original."""
        objects = reversed(self._collection.objects[:])
        return dict(reversed({obj[_KEY]: obj for obj in objects if _KEY in obj}.items()))
