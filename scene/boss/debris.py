"""What comes off a boss: where it is kept, how much of it, and how a piece leaves the rig."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import lengths
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import at_once
from ...geometry.core.mesh import Mesh
from ...geometry.core.triangles import cone_volumes, normals_of, shells_of
from ...shaders.marble import GRAIN_OFFSET
from ..carve import fracture
from ..carve.debris import ROLE
from ..carve.mesh_data import KeptWeights, write_mesh
from ..carve.poses import POSING, posed_points
from ..carve.transforms import world_matrix
from ..common import ownership
from ..common.materials import marble
from ..common.meshes import read_triangles, write_attribute
from ..store.boss import BossSettings
from ..store.events import on
from .stone_meshes import chip_mesh

MAX_CHIPS, MAX_PIECES, RUBBLE = 48, 40, 18
SEEDS_TRIED = 4


class ObjectPool:
    """Objects that share a mesh. Once there are `most`, each of `turns` picks one to use again."""

    def __init__(
        self, collection: Any, mesh: Any, role: str, most: int, turns: Iterator[int]
    ) -> None:
        self._collection, self._mesh, self._role = collection, mesh, role
        self._most, self._turns = most, turns
        self.objects = [obj for obj in with_role(collection, role) if obj.data == mesh]

    def take(self) -> Any:
        if len(self.objects) >= self._most:
            obj = self.objects[next(self._turns) % self._most]
            # A bake in the making is in no scene, so the user cannot have touched it.
            if not self._collection.users or ownership.untouched(self._collection, [obj]):
                return obj
            ownership.release(self._collection, [obj])
            self.objects.remove(obj)
        self.objects.append(new_debris(self._collection, self._mesh, self._role))
        return self.objects[-1]


def chip_pool(obj: bpy.types.Object, collection: bpy.types.Collection) -> ObjectPool:
    """The boss's chips in a collection. The boss stores which of them is the oldest."""

    def turns() -> Iterator[int]:
        while True:
            BossSettings.of(obj).chips_reused += 1
            yield BossSettings.of(obj).chips_reused - 1

    return ObjectPool(collection, chip_mesh(obj), "chip", MAX_CHIPS, turns())


def new_debris(collection: bpy.types.Collection, mesh: bpy.types.Mesh, role: str) -> Any:
    obj = bpy.data.objects.new(mesh.name, mesh)
    obj[ROLE], obj.rotation_mode = role, "QUATERNION"
    collection.objects.link(obj)
    ownership.record(collection, obj)
    return obj


def owned(obj: bpy.types.Object, field: str) -> Any:
    """The boss's collection of debris or its bake. A duplicate of a boss lets go of them."""
    settings = BossSettings.of(obj)
    collection = getattr(settings, field)
    if collection and collection.users > 2:
        sharing = filter(BossSettings.is_on, bpy.data.objects)
        twins = [each for each in sharing if getattr(BossSettings.of(each), field) == collection]
        if min(twins, key=lambda twin: twin.session_uid) != obj:
            setattr(settings, field, None)
    return getattr(settings, field)


@on("save_pre")
def _separate_duplicates(*_: object) -> None:
    """Which boss is the original is known only until the file is closed."""
    for obj in filter(BossSettings.is_on, bpy.data.objects):
        for field in ("debris", "bake") if obj.is_editable else ():
            owned(obj, field)


def debris_of(obj: bpy.types.Object) -> Any:
    """The boss's collection of debris, made if need be."""
    collection = owned(obj, "debris")
    if collection is None:
        collection = BossSettings.of(obj).debris = bpy.data.collections.new(f"{obj.name} Debris")
    if collection.users < 2:
        bpy.context.scene.collection.children.link(collection)
    return collection


def with_role(collection: bpy.types.Collection, role: str) -> list[Any]:
    """What we put in a collection for a role, without the user's copies of it."""
    made = {obj for obj in ownership.recorded(collection) if obj.get(ROLE) == role}
    return [obj for obj in collection.objects if obj in made] if made else []


def make_ordinary(copy: bpy.types.Object, role: str) -> None:
    """Make a copy of a boss's object an ordinary one."""
    copy.property_unset("stonewright")
    copy.property_unset("stonewright_boss")
    copy[ROLE] = role
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.parent, copy.rotation_mode = None, "QUATERNION"
    copy.hide_viewport = copy.hide_render = False
    copy.delta_location, copy.delta_scale = (0, 0, 0), (1, 1, 1)
    copy.delta_rotation_quaternion = (1, 0, 0, 0)


def unrig(piece: bpy.types.Object) -> None:
    for modifier in [each for each in piece.modifiers if each.type in POSING]:
        piece.modifiers.remove(modifier)


def keep_pieces(obj: bpy.types.Object, pieces: list[Any]) -> None:
    """Freeze new pieces in the boss's pose and keep them, at the cost of the smallest old ones."""
    collection = debris_of(obj)
    old = sorted(with_role(collection, "piece"), key=lambda piece: piece.dimensions.length)
    for piece, points in [(piece, posed_points(piece)) for piece in pieces]:
        matrix = Matrix(world_matrix(piece).tolist())
        make_ordinary(piece, "piece")
        unrig(piece)
        piece.shape_key_clear()
        piece.vertex_groups.clear()
        if points is not None:
            write_attribute(piece.data, "position", "FLOAT_VECTOR", "POINT", points)
        piece.matrix_basis = matrix
        _recenter(piece)
        for other in piece.users_collection:
            other.objects.unlink(piece)
        collection.objects.link(piece)
    ownership.record(collection, *pieces)
    ownership.record_places(collection, pieces)
    ownership.discard(collection, old[: max(len(old) + len(pieces) - MAX_PIECES, 0)])


def crumble(obj: Any, severed: list[Any]) -> list[Any]:
    """Break what is left and some `severed` pieces into rubble, and leave the boss's mesh empty."""
    if not obj.data.polygons:
        return []
    rest = obj.copy()
    rest.data = obj.data.copy()
    rest.name = rest.data.name = f"{obj.name} Rubble"
    debris_of(obj).objects.link(rest)
    rest.select_set(False)
    keep_pieces(obj, [rest])
    rubble, settings = [rest, *severed], BossSettings.of(obj)
    for whole in rubble[:]:
        _fill_cavities(whole.data, settings.interior or marble())
        rubble += _fractured(whole, RUBBLE if whole == rest else RUBBLE // 2 + 1, settings)
    for piece in rubble:
        piece[ROLE], piece.name = "", f"{obj.name} Rubble"
    keep_pieces(obj, rubble)
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    empty = Mesh.of_triangles(np.empty((0, 3)), np.empty((0, 3), int))
    write_mesh(obj.data, empty, KeptWeights.GROUPS)
    return rubble


def _fill_cavities(mesh: Any, interior: Any) -> None:
    """Delete the shells that blows left inside. Once their body is off, they look like stones."""
    points, triangles = read_triangles(mesh)
    shells = shells_of(triangles, len(points))
    volumes = np.bincount(shells, cone_volumes(points[triangles].astype(float)))
    slots = [slot for slot, material in enumerate(mesh.materials) if material == interior]
    is_skin = ~np.isin([each.material_index for each in mesh.loop_triangles], slots)
    has_skin = np.bincount(shells, is_skin) > 0
    is_cavity = ~has_skin & (volumes * volumes[has_skin].sum() < 0)
    if is_cavity.any():
        edited: Any = bmesh.new()
        edited.from_mesh(mesh)
        vertices = edited.verts[:]
        inside = [vertices[index] for index in np.unique(triangles[is_cavity[shells]]).tolist()]
        bmesh.ops.delete(edited, geom=inside)
        edited.to_mesh(mesh)
        edited.free()


def _fractured(whole: Any, count: int, settings: BossSettings) -> list[Any]:
    """The other pieces of a whole. A mesh that no seed can break falls whole."""
    for seed in range(settings.hits, settings.hits + SEEDS_TRIED):
        # The boss has changed by now, so this must not be paused.
        with at_once(), suppress(StonewrightError), warnings.catch_warnings():
            warnings.simplefilter("ignore", StonewrightWarning)
            return fracture(whole, count, seed=seed, interior=settings.interior).pieces
    return []


def _recenter(piece: Any) -> None:
    """Put the origin in the middle of the surface, which serves as its center of mass."""
    points, triangles = read_triangles(piece.data)
    corners = points[triangles].astype(float)
    middle = np.average(corners.mean(axis=1), axis=0, weights=lengths(normals_of(corners)) + 1e-30)
    write_attribute(piece.data, "position", "FLOAT_VECTOR", "POINT", points - middle)
    piece.data.update()
    piece.matrix_basis = piece.matrix_basis @ Matrix.Translation(middle.tolist())
    offset = (np.array(piece.get(GRAIN_OFFSET, (0, 0, 0))) + middle).tolist()
    piece[GRAIN_OFFSET] = piece.data[GRAIN_OFFSET] = offset
