"""The volume of a boss: what each part had, and what is left."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.boss import volumes
from ...geometry.carve.solid import Solid
from ...geometry.core.arrays import Bools, Floats, Ints
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ..carve.mesh_data import read_mesh
from ..carve.solids import keep_solid, take_solid
from ..carve.transforms import world_matrix
from ..common.meshes import read_attribute, write_attribute
from ..store.boss import BossSettings, is_boss

# A vertex attribute: the number of its part, from 1; 0 for none. Cuts carry it along.
LABEL = "stonewright_part"
SEGMENT = "stonewright_segment"  # on the boss of a rig: the vertex's row in its attachments
STUMP = "stonewright_stump"  # there too: whether it is short of the hand, foot or tip of a limb
ONLY_PART = "body"
# A part is lost when it is down to this, or when this share of what it had comes off in pieces.
WORN_AWAY, SEVERED = 0.2, 0.5
MIN_HEALTH = 1e-6  # the health of something that is not quite gone
# A boss that is long and low counts as this tall, of its length.
MIN_HEIGHT_SHARE = 0.6


class Measurement(NamedTuple):
    labels: Ints  # (vertices,), as in LABEL
    shares: Floats  # (parts + 1,), of the volume, by label
    volume: float
    box: Floats  # (2, 3)


def measure(obj: bpy.types.Object, parts: Sequence[str], labels: Ints | None = None) -> Measurement:
    """Measure a whole boss. Without labels, a vertex is of the part that weighs most on it."""
    if obj.data.polygons:
        mesh, solid = _solid_of(obj.data)
        if volumes.has_volume(solid):
            labels = _labels(obj, parts) if labels is None else labels
            vertices = solid.vertices_in(mesh, np.flatnonzero(solid.alive.values))
            shares = volumes.part_shares(solid, labels[vertices], len(parts) + 1)
            box = np.array([mesh.points.min(axis=0), mesh.points.max(axis=0)])
            return Measurement(labels, shares, volumes.volume_of(solid), box)
    raise StonewrightError(
        f"'{obj.name}' has no volume: it is flat, wide open or without faces. "
        "Use a closed mesh, or apply a Solidify modifier to this one."
    )


def reset_health(obj: Any, parts: Sequence[str], found: Measurement) -> None:
    settings = BossSettings.of(obj)
    write_attribute(obj.data, LABEL, "INT", "POINT", found.labels)
    settings.parts.clear()
    for name, share in zip(parts, found.shares[1:], strict=True):
        part = settings.parts.add()
        part.name, part.share = name, share
    settings.volume, settings.box = found.volume, tuple(found.box.ravel().tolist())
    settings.store_health(1.0, obj.data)


def health_of(obj: Any) -> float:
    """The boss's health, measured afresh if something else has cut or edited the mesh."""
    settings, mesh = BossSettings.of(obj), obj.data
    if settings.is_measured(mesh) or mesh.is_editmode:
        return settings.health
    if not mesh.polygons:
        return 0.0
    return min(volumes.volume_of(_solid_of(mesh)[1]) / settings.volume, 1.0)


def part_health_of(obj: Any) -> dict[str, float]:
    settings = BossSettings.of(obj)
    if settings.is_measured(obj.data) or obj.data.is_editmode:
        return {part.name: part.health for part in settings.parts}
    if len(settings.parts) == 1 and settings.parts[0].share == 1:
        return {settings.parts[0].name: health_of(obj)}
    parts = zip(settings.parts, _are_gone(obj), strict=True)
    return {part.name: 0.0 if is_gone else part.health for part, is_gone in parts}


def record_loss(obj: Any, left: float, losses: Floats, *, severs: bool) -> None:
    """Record a cut: the volume that is left, and what each label lost."""
    settings = BossSettings.of(obj)
    health = min(max(left / settings.volume, MIN_HEALTH), settings.health)
    settings.store_health(health if obj.data.polygons else 0.0, obj.data)
    for part, loss, is_gone in zip(settings.parts, losses[1:], _are_gone(obj), strict=True):
        had = part.health
        if is_gone:
            part.health = 0.0
        elif part.share == 1:
            part.health = settings.health
        elif loss > 0:
            part.health = max(had - loss / max(part.share * settings.volume, loss), MIN_HEALTH)
        part.is_lost |= part.health <= WORN_AWAY or (severs and part.health <= SEVERED * had)

    if STUMP in obj.data.attributes:
        ends = _are_gone(obj, ~read_attribute(obj.data, STUMP))
        for part, is_gone in zip(settings.parts, ends, strict=True):
            part.is_lost |= is_gone


def feet_and_height(obj: bpy.types.Object) -> tuple[Vector, float]:
    """The point under the whole boss's middle, and its height, in the world."""
    low, high = np.reshape(BossSettings.of(obj).box, (2, 3))
    matrix = world_matrix(obj)
    feet = matrix[:3, :3] @ (low + high) / 2 + matrix[:3, 3]
    extents = np.abs(matrix[:3, :3]) @ (high - low)
    feet[2] -= extents[2] / 2
    return Vector(feet.tolist()), float(max(extents[2], MIN_HEIGHT_SHARE * extents.max()))


def cube_side(obj: bpy.types.Object) -> float:
    """The side of a cube as large as the whole boss."""
    return float(np.cbrt(BossSettings.of(obj).volume * abs(np.linalg.det(world_matrix(obj)))))


def _are_gone(obj: Any, among: Bools | slice = slice(None)) -> list[bool]:
    """Whether each part has lost all of some vertices."""
    parts = BossSettings.of(obj).parts
    if not obj.data.polygons or LABEL not in obj.data.attributes:
        return [not obj.data.polygons] * len(parts)
    labels = read_attribute(obj.data, LABEL)[among].clip(0, len(parts))
    counts = np.bincount(labels, minlength=len(parts) + 1)[1:]
    return [bool(part.share and not count) for part, count in zip(parts, counts, strict=True)]


def _labels(obj: Any, parts: Sequence[str]) -> Ints:
    if is_boss(obj) and BossSettings.of(obj).is_joined and LABEL in obj.data.attributes:
        return read_attribute(obj.data, LABEL).clip(0, len(parts))
    groups = obj.vertex_groups
    label_of = {groups[name].index: label for label, name in enumerate(parts, 1) if name in groups}
    if not label_of:
        return np.full(len(obj.data.vertices), int(len(parts) == 1))

    def heaviest(vertex: Any) -> int:
        weights = ((each.weight, label_of.get(each.group, 0)) for each in vertex.groups)
        return max((pair for pair in weights if all(pair)), default=(0, 0))[1]

    return np.array([heaviest(vertex) for vertex in obj.data.vertices])


def _solid_of(data: Any) -> tuple[Mesh, Solid]:
    mesh = read_mesh(data)
    solid = take_solid(data, mesh)
    keep_solid(data, mesh, solid)
    return mesh, solid
