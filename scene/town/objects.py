"""The user's own objects in a town.

A town keeps a hidden linked duplicate of each, as it was when it was placed. So edits to its mesh
and materials reach the town, and moving, scaling or deleting the user's object does not.
An object with children is kept as an instance of a collection that has a duplicate of each.
"""

import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.hashing import checksum_of
from ..common.appending import Appended
from ..common.chunks import Chunks
from ..common.evaluated import WITH_SURFACE, is_plain, read_shown
from ..common.meshes import read_vectors
from ..common.ownership import delete_unused
from ..store.events import on
from ..store.migrations import FORMAT_VERSION
from ..store.objects import KeptObject, KeptObjects
from ..store.root import RootSettings
from ..store.wrapper import Root, kind_of, world_matrix

_PREFIX, _MARK = "object ", "stonewright_kept"
_WITHOUT_MESH = {"LIGHT", "VOLUME", "CURVES", "POINTCLOUD", "GREASEPENCIL"}


def keep_object(town: Root, obj: Any) -> str:
    """Record an object of the user's on a town, and give the key by which choices name it."""
    key, kept = object_key(town, obj), KeptObjects.of(town.object).kept
    if not (key in kept and kept[key].duplicate):
        hidden = _hidden_duplicate(obj)
        hidden[_MARK] = {"key": key, "label": obj.name}
        _record(town, hidden)
    return key


def object_key(town: Root, obj: Any) -> str:
    """The key that `keep_object` would give, or its refusal. Nothing is recorded."""
    name = np.frombuffer(_placeable(obj).name.encode(), np.uint8)
    key = f"{_PREFIX}{checksum_of([name, _shown_points(obj), _pose(obj)]):x}"
    while (entry := kept_objects(town.object).get(key)) and not _is_like(entry.duplicate, obj):
        key += "+"
    return key


def object_name(town: Root, key: str) -> str:
    """The name that the user's object had when it was placed."""
    entry = kept_objects(town.object).get(key)
    return entry.label if entry else "Object"


def object_box(obj: Any) -> Floats:
    """The (2, 3) low and high corner in meters of what an object shows, about its origin.

    Its own scale and rotation count, and its location does not.
    """
    points = transformed(_shown_points(_placeable(obj)), _pose(obj))
    return np.array([points.min(axis=0), points.max(axis=0)])


def carry_objects(town: Root, names: Iterable[str]) -> None:
    """Give a town the objects that were kept for other towns under some keys, as for a paste.

    Keys stay as they are, and the names of props are passed over.
    """
    wanted = {each for each in names if each.startswith(_PREFIX)} - set(kept_objects(town.object))
    for hidden in bpy.data.objects if wanted else ():  # Its town may have been deleted since.
        if (key := hidden.get(_MARK, {}).get("key")) in wanted:
            wanted.remove(key)
            _record(town, hidden)
    if wanted:
        message = "An object of yours on those cells is not in this file, so it does not show."
        warnings.warn(message, StonewrightWarning, stacklevel=2)


def kept_objects(root: Any) -> dict[str, KeptObject]:
    entries = KeptObjects.of(root).kept if KeptObjects.is_on(root) else ()
    return {entry.name: entry for entry in entries}


def kept_duplicates(root: Any) -> dict[str, Any]:
    """The hidden duplicate under each key, unless what it shows has been deleted."""
    kept = ((key, entry.duplicate) for key, entry in kept_objects(root).items())
    return {key: obj for key, obj in kept if obj and (obj.data or obj.instance_collection)}


def _record(town: Root, hidden: Any) -> None:
    kept, mark = KeptObjects.of(town.object).kept, hidden[_MARK]
    entry = kept.get(mark["key"]) or kept.add()
    entry.name, entry.label, entry.duplicate = mark["key"], mark["label"], hidden
    if entry.name in RootSettings.of(town.object).choices.details.names:  # It had been lost.
        Chunks(town.object).forget_state()


def _placeable(obj: Any) -> Any:
    if not isinstance(obj, bpy.types.Object):
        raise StonewrightError(f"{obj!r:.60} is not an object. Give one, or the name of a prop.")
    try:
        name = obj.name
    except ReferenceError:
        raise StonewrightError("That object was deleted. Undo, or choose another.") from None
    if root := next(filter(None, map(_root_in, family_of(obj))), None):
        what = "is" if root == obj else "holds"
        raise StonewrightError(
            f'"{name}" {what} a {kind_of(root).lower()}, which cannot be placed in a town. '
            "Convert it to a mesh, and place that."
        )
    if not np.linalg.det(_pose(obj)):
        raise StonewrightError(f'"{name}" is scaled to nothing along one axis. Give it a scale.')
    return obj


def _root_in(obj: Any) -> Any:
    """The town, house, terrain or boss that an object is, or that it instances."""
    return obj if kind_of(obj) else next(filter(None, map(_root_in, _members(obj))), None)


def family_of(obj: Any) -> dict[Any, Floats]:
    """An object and those of its descendants that render, with their matrices in its space."""
    inverse = np.linalg.pinv(world_matrix(obj))
    children = (each for each in obj.children_recursive if not each.hide_render)
    return {obj: np.eye(4)} | {each: inverse @ world_matrix(each) for each in children}


def _members(obj: Any) -> list[Any]:
    collection = obj.instance_type == "COLLECTION" and obj.instance_collection
    return collection.all_objects[:] if collection else []


def _pose(obj: Any) -> Floats:
    """An object's rotation and scale in the world, as a (4, 4) matrix."""
    _, rotation, scale = Matrix(world_matrix(obj).tolist()).decompose()
    return np.array(Matrix.LocRotScale(None, rotation, scale))


def _shown_points(obj: Any) -> Floats:
    """The (n, 3) points of what an object and its children show, in its own space."""
    family = family_of(obj)
    parts = [transformed(_own_points(each), place) for each, place in family.items()]
    if any(map(len, parts)):
        return np.vstack(parts)
    if any(each.type in _WITHOUT_MESH for each in (*family, *_members(obj))):
        return np.array(obj.bound_box)
    advice = "Choose a mesh, a curve, a text, a light or a collection instance"
    raise StonewrightError(f'"{obj.name}" shows nothing. {advice}.')


def _own_points(obj: Any) -> Floats:
    parts: list[Floats] = [np.zeros((0, 3))]
    if is_plain(obj) and not obj.data.is_editmode:
        parts = [read_vectors(obj.data.vertices, "co")]
    elif obj.type in WITH_SURFACE or _members(obj):
        for points, places in read_shown(obj, _points_of):
            if len(places) > 1 and len(points):  # A box is enough for each of many instances.
                points = np.array([*product(*zip(points.min(0), points.max(0), strict=True))])
            parts += [transformed(points, place) for place in places]
    return np.vstack(parts)


def _points_of(evaluated: Any, _is_own: bool) -> Floats:
    return read_vectors(evaluated.data.vertices, "co")


def _is_like(duplicate: Any, obj: Any) -> bool:
    """Whether a kept duplicate, which has an object's name and shape, can stand for it."""

    def links(each: Any) -> tuple[Any, ...]:
        materials = (slot.material for slot in each.material_slots)
        return each.data, each.instance_collection, *materials

    if duplicate is None:
        return True
    kept = _members(duplicate) if len(family := family_of(obj)) > 1 else [duplicate]
    return Counter(map(links, kept)) == Counter(map(links, family))


def _hidden_duplicate(obj: Any) -> Any:
    if len(family := family_of(obj)) == 1:
        hidden = _duplicate(obj)
    else:
        hidden = bpy.data.objects.new(f".{obj.name}", None)
        hidden.instance_type = "COLLECTION"
        hidden.instance_collection = collection = bpy.data.collections.new(hidden.name)
        for each, place in family.items():
            collection.objects.link(copy := _duplicate(each))
            copy.matrix_basis = Matrix(place.tolist())
            copy.hide_viewport = copy.hide_render = False
    hidden.matrix_basis = Matrix(_pose(obj).tolist())
    hidden.hide_viewport = hidden.hide_render = True
    return hidden


def _duplicate(obj: Any) -> Any:
    """A linked duplicate that is in no collection, and that only its `matrix_basis` moves."""
    copy = obj.copy()
    copy.name, copy.parent, copy.use_fake_user = f".{obj.name}", None, False
    for collection in copy.users_collection:  # That of rigid bodies takes in every copy.
        collection.objects.unlink(copy)
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.delta_location = copy.delta_rotation_euler = 0, 0, 0
    copy.delta_rotation_quaternion, copy.delta_scale = (1, 0, 0, 0), (1, 1, 1)
    return copy


@on("load_post")
def _forget_unused(*_: object) -> None:
    """Until a file is opened anew, a paste or a cancelled tool may still ask for an object."""
    for root in filter(KeptObjects.is_on, bpy.data.objects):
        settings, kept = RootSettings.of(root), KeptObjects.of(root).kept
        if (
            root.is_editable
            and not root.override_library
            and settings.format_version == FORMAT_VERSION
        ):
            for key in set(kept.keys()) - set(settings.choices.details.names):
                hidden = kept[key].duplicate
                kept.remove(kept.find(key))
                delete_unused(hidden)


@on("blend_import_post")
def _keep_duplicates_out_of_the_scene(context: Any, *_: object) -> None:
    appended = Appended(context)
    roots = appended.of_type(bpy.types.Object)
    appended.take_out(entry.duplicate for root in roots for entry in kept_objects(root).values())
