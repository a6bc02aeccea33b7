"""Many cuts in one object, with one read and one write."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from ..common.ownership import exists
from ..common.progress import run_steps
from ..store.events import on
from .checks import check_mesh_object, check_target
from .mesh_data import read_mesh
from .object_cut import ObjectCut
from .poses import drawn_points
from .transforms import world_matrix

_sessions: dict[int, "Session"] = {}  # by the object's `session_uid`
_UNDONE = "inside sw.carving, so none of the cuts in that block were made"


class Session:
    """An object in a `carving` block, and how it was when the block began."""

    def __init__(self, obj: Any, modifiers: str) -> None:
        check_target(obj, modifiers)
        self._name = obj.name
        self._outline, self._drawn = _outline_of(obj), _drawn(obj)
        self.cut = ObjectCut(obj, modifiers)
        self._is_applied, self.is_undone = bool(self.cut.shape.applied), False
        self._mesh = _read(obj) if self._is_applied else self.cut.shape.mesh
        # Otherwise the weights are read at the end, with any edits.
        self._weights = _weights_of(obj) if self._is_applied else []

    def check(self, *, fully: bool = False) -> None:
        """Refuse to go on with an object that has changed. Reading all of it is left to the end."""
        obj = self.cut.obj
        if self.is_undone:
            raise StonewrightError(f"A step was undone, or a file opened, {_UNDONE}.")
        if not exists(obj):
            raise StonewrightError(f"'{self._name}' was deleted {_UNDONE}.")
        if not self.cut.has_its_materials:
            raise StonewrightError(f"A material for '{obj.name}' was deleted {_UNDONE}.")
        is_same = not obj.data.is_editmode and obj.mode != "SCULPT"
        is_same = is_same and _outline_of(obj) == self._outline
        if is_same and fully and self._is_applied:
            is_same = _weights_of(obj) == self._weights
        if not is_same or (fully and not _are_equal(_read(obj), self._mesh)):
            raise StonewrightError(f"'{obj.name}' was edited {_UNDONE}. Edit it outside the block.")
        if (self._is_applied or not fully) and not np.array_equal(_drawn(obj), self._drawn):
            raise StonewrightError(
                f"The pose or a modifier of '{obj.name}' has changed inside sw.carving. "
                "Use one block for each pose."
            )
        self.cut.to_world = world_matrix(obj)


@contextmanager
def carving(obj: bpy.types.Object, *, modifiers: str = "keep") -> Iterator[None]:
    """Read `obj` once, take all the cuts in the block, and write it once. An error undoes them.

    Until the block ends, Blender shows the mesh as it was. Pieces and chips are made at once.
    """
    check_closed(obj)
    session = run_steps(_opened(obj, modifiers))
    key = obj.session_uid
    with session.cut:
        _sessions[key] = session
        try:
            yield
        finally:
            del _sessions[key]
        session.check(fully=True)


@contextmanager
def cutting(obj: Any, modifiers: str) -> Iterator[ObjectCut]:
    """The object for one cut: that of its `carving` block, or else one that is written after."""
    if not (session := _session_of(obj)):
        with ObjectCut(obj, modifiers) as cut:
            yield cut
        for block in _sessions.values():  # An error in a block also deletes its pieces' pieces.
            if obj in block.cut.centers:
                block.cut.centers |= cut.centers
        return
    session.check()
    if not (isinstance(modifiers, str) and modifiers == "keep"):
        check_target(obj, modifiers)
        if session.cut.kept:
            raise StonewrightError(
                f"The modifiers of '{obj.name}' cannot be applied in the middle of sw.carving. "
                'Begin the block with sw.carving(obj, modifiers="apply").'
            )
    yield session.cut


def check_closed(obj: Any) -> None:
    """Refuse an object that is in a `carving` block, for work that needs its mesh up to date."""
    if _session_of(obj):
        raise StonewrightError(f"'{obj.name}' is inside sw.carving. End that block first.")


@on("undo_pre", "redo_pre", "load_pre")
def _note_undo(*_: object) -> None:
    for session in _sessions.values():
        session.is_undone = True


def _session_of(obj: Any) -> Session | None:
    if not _sessions:
        return None
    check_mesh_object(obj, "target")
    return _sessions.get(obj.session_uid)


def _opened(obj: Any, modifiers: str) -> Steps[Session]:
    session = Session(obj, modifiers)
    try:
        yield from session.cut.open()
    except BaseException as error:
        session.cut.__exit__(type(error))
        raise
    return session


def _outline_of(obj: Any) -> tuple[Any, ...]:
    """What is quick to compare of an object."""
    data = obj.data
    counts = map(len, (data.vertices, data.edges, data.loops, obj.vertex_groups))
    return data.session_uid, *counts, obj.modifiers.keys(), [s.material for s in obj.material_slots]


def _drawn(obj: Any) -> np.ndarray:
    is_bent = obj.modifiers or obj.data.shape_keys or obj.parent_type != "OBJECT"
    return drawn_points(obj) if is_bent else np.empty(0)


def _weights_of(obj: Any) -> list[tuple[int, int, float]]:
    vertices = obj.data.vertices if obj.vertex_groups else ()
    return [(v.index, each.group, each.weight) for v in vertices for each in v.groups]


def _read(obj: Any) -> Mesh | None:
    return read_mesh(obj.data) if obj.data.polygons else None


def _are_equal(a: Mesh | None, b: Mesh | None) -> bool:
    if a is None or b is None or a.attributes.keys() != b.attributes.keys():
        return a is b
    pairs = [(a.points, b.points), (a.corners, b.corners), (a.sizes, b.sizes)]
    pairs += [(a[name], b[name]) for name in a.attributes]
    # As bytes, so that a NaN equals itself.
    return all(np.array_equal(x.view(np.uint8), y.view(np.uint8)) for x, y in pairs)
