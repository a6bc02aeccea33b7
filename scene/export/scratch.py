"""The copies that an exporter sees, which leave the file again without a trace."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats
from ..common.ownership import delete_temporary
from .animation.tracks import Track
from .spool import Spool

Block = TypeVar("Block", bound=bpy.types.ID)

_LISTS = {"OBJECT": "objects", "MESH": "meshes", "MATERIAL": "materials"}


class Repeats(NamedTuple):
    """Where an object is repeated in the file."""

    name: str
    places: Floats  # (n, 4, 4), in their parents
    parents: list[Any]  # for each place


class CopiedThing(NamedTuple):
    """The town, house or terrain that a copy is of."""

    source: Any
    shear: Floats  # from its own space to the copy's


def world_of(copy: Any) -> Floats:
    """The matrix of a copy in the file. Blender has not worked it out yet."""
    return np.eye(4) if copy is None else world_of(copy.parent) @ np.array(copy.matrix_basis)


class ScratchData:
    """An export's temporary data. Exporters write `collection`, and other files go in `folder`.

    What would be too heavy for Blender is only listed, and added to the file by us. A mesh in
    `streams` holds one batch at a time: each step of its stream puts in the next, or none. An
    object in `copies` stands for all of them.
    """

    def __init__(self, draft: Path) -> None:
        self.folder, self._stem = draft.parent / "scratch", draft.stem
        self.folder.mkdir()
        self.streams: dict[Any, Iterator[float]] = {}
        self.copies: dict[Any, Repeats] = {}
        self.extras: dict[Any, dict[str, Any]] = {}  # of objects, in the types of JSON
        self.far_versions: dict[Any, Any] = {}  # of objects
        self.things: dict[Any, CopiedThing] = {}  # of objects
        self.with_suffix: set[Any] = set()  # the objects whose names are to tell Godot their type
        self._spools = count()
        self._blocks: dict[Any, None] = {}
        self._names: dict[Any, str] = {}
        self._files: Counter[str] = Counter()
        self.tracks: list[Track] = []  # the animation, which is added to the written file
        self.collection = self.own(bpy.data.collections.new(draft.stem))

    def __enter__(self) -> "ScratchData":
        bpy.context.scene.collection.children.link(self.collection)
        return self

    def __exit__(self, *_: object) -> None:
        delete_temporary(*self._blocks)
        bpy.context.view_layer.update()

    def own(self, block: Block) -> Block:
        """Delete a data-block when the export ends."""
        self._blocks[block] = None
        return block

    def add(self, name: str, data: Any, parent: Any = None) -> Any:
        """Add an object to the collection."""
        obj = self.own(bpy.data.objects.new(name, data))
        obj.parent = parent
        self.collection.objects.link(obj)
        return obj

    def add_repeated(self, mesh: Any, copies: Repeats) -> Any:
        """Add an object at the first of its places, which stands for all."""
        is_alone = len(copies.places) == 1
        first = self.add(copies.name if is_alone else f"{copies.name} 1", mesh, copies.parents[0])
        first.matrix_basis = Matrix(copies.places[0].tolist())
        if not is_alone:
            self.copies[first] = copies
        return first

    def change(self, mesh: Any, work: Callable[[Any], None]) -> None:
        """Call a function with a mesh: now, or with each of its batches as it comes."""

        def changed(share: float) -> float:
            if mesh.polygons:
                work(mesh)
            return share

        if mesh in self.streams:
            self.streams[mesh] = map(changed, self.streams[mesh])
        else:
            work(mesh)

    def make_missing_poses(self) -> None:
        """Evaluate the armatures that never were. The glTF exporter reads every one's pose."""
        rigs = [obj for obj in bpy.data.objects if obj.type == "ARMATURE" and obj.pose is None]
        children = [self.add("Child", None, rig) for rig in rigs]  # A hidden parent is evaluated.
        bpy.context.view_layer.update()
        for child in children:
            self.collection.objects.unlink(child)

    def request_name(self, block: Any, name: str) -> None:
        """Ask for a name that an original may hold."""
        self._names[block] = name

    def name_of(self, block: Any) -> str:
        """The name that a block should have in the file."""
        return self._names.get(block, block.name)

    def new_spool(self) -> Spool:
        return Spool(self.folder / f"{next(self._spools)}.spool")

    def save_image(self, image: Any, name: str, file_format: Any = "PNG") -> bpy.types.Image:
        """Save an image's pixels as a file, which every exporter can take along."""
        stem = re.sub(r"\W", "_", f"{self._stem} {name}").lower()
        self._files[stem] += 1
        stem += f"_{self._files[stem]}" * (self._files[stem] > 1)
        path = self.folder / f"{stem}.{'png' if file_format == 'PNG' else 'jpg'}"
        image.file_format = file_format
        image.save(filepath=str(path), quality=90)
        return self.own(bpy.data.images.load(str(path)))

    @contextmanager
    def requested_names(self) -> Iterator[None]:
        """Swap names between the copies and their originals, for a while."""
        with ExitStack() as undo:
            for block, name in self._names.items():
                holder = getattr(bpy.data, _LISTS[block.id_type]).get((name, None))
                if holder is None:
                    block.name = name
                elif holder not in self._blocks:
                    undo.callback(holder.rename, name, mode="ALWAYS")
                    block.rename(name, mode="ALWAYS")
            yield
