"""Pieces and debris as convex rigid bodies, which a game's own physics moves."""

from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ....geometry.core.arrays import Floats, lengths, transformed
from ....geometry.core.mesh import Mesh
from ....geometry.core.simplify import welded_by_place
from ....geometry.core.steps import Steps
from ....geometry.core.triangles import cone_volumes
from ....shaders.marble import GRAIN_OFFSET
from ...boss.rig import ancestry
from ...carve.body_shapes import hull_of, shape_of
from ...carve.debris import ROLE
from ...carve.origins import animated_paths
from ...carve.rigid import STONE
from ...carve.transforms import world_matrix
from ...store.wrapper import kind_of
from ..animation.motion import is_keyed_hidden
from ..engines import ANY_ENGINE, GODOT, UNREAL
from ..gltf_file import GltfFile
from ..options import ExportOptions
from ..scratch import ScratchData
from .names import MOVING, chosen_suffix, without_suffix

MESH_PART = "Mesh"  # what a body shows is its child, named so

_HULL_POINTS = 64  # Unity takes a hull of up to 255 triangles.
_FLAT = 1e-6  # the volume of a hull that no engine could build, in cubes of its length
_LIGHTEST = 0.001  # kilograms


class RigidPiece(NamedTuple):
    place: Floats  # in the world: unscaled, and at the center of mass
    in_place: Floats  # from the object's own space to that
    present_place: Floats  # to which a simulation has taken it
    hull: Mesh  # in that place
    mass: float  # kilograms
    is_asleep: bool

    @property
    def extras(self) -> dict[str, Any]:
        return {"stonewright": "body", "mass": float(f"{self.mass:.6g}"), "asleep": self.is_asleep}


def is_simulated(obj: Any, options: ExportOptions) -> bool:
    """Whether the game is to move an object in place of Blender's physics, or what it hangs on."""
    return _has_bodies(options) and any(map(_falls, ancestry(obj)))


def has_static_collider(obj: Any, options: ExportOptions) -> bool:
    """Debris that follows its keys has none, nor has what hangs on a body, which it would block."""
    is_moving = _has_bodies(options) and any(
        _is_loose(each) or chosen_suffix(each, options) in MOVING for each in ancestry(obj)
    )
    return options.collision and not is_moving


def rigid_pieces(objects: list[Any], options: ExportOptions) -> Steps[dict[Any, RigidPiece]]:
    """The bodies among some objects that no keys move.

    Call it before any copy is made, since after each one Blender would evaluate all physics anew.
    """
    pieces = {}
    for obj in filter(_is_loose, objects) if _has_bodies(options) else ():
        yield 0
        is_left_out = obj.get(ROLE) == "dust" or is_keyed_hidden(obj) or chosen_suffix(obj, options)
        if not is_left_out and (piece := _piece(obj, options)):
            pieces[obj] = piece
    return pieces


def hull_name(owner: str, options: ExportOptions) -> str:
    """Unreal gives a mesh the hull that is named after it."""
    if options.engine is UNREAL:
        return f"UCX_{owner} {MESH_PART}_00"
    return f"{without_suffix(owner) if options.engine is GODOT else owner} Collision"


def add_omi_physics(file: GltfFile, scratch: ScratchData, nodes: dict[Any, Any]) -> None:
    """Describe the bodies in the two extensions that Godot reads. A hull's mesh is its shape."""
    shapes: list[dict[str, Any]] = []
    for hull, extras in scratch.extras.items():
        if (extras.get("stonewright"), extras.get("shape")) == ("collision", "convex"):
            motion = {"type": "dynamic", "mass": scratch.extras[hull.parent]["mass"]}
            file.extend(nodes[hull.parent], "OMI_physics_body", {"motion": motion})
            file.extend(nodes[hull], "OMI_physics_body", {"collider": {"shape": len(shapes)}})
            shapes.append({"type": "convex", "convex": {"mesh": nodes[hull].pop("mesh")}})
    if shapes:
        file.extend(file.json, "OMI_physics_shape", {"shapes": shapes})


def _has_bodies(options: ExportOptions) -> bool:
    return options.collision and options.engine is not ANY_ENGINE


def _falls(obj: Any) -> bool:
    body = obj.rigid_body
    is_active = body and body.type == "ACTIVE" and body.enabled and not body.kinematic
    return bool(is_active) and "rigid_body.kinematic" not in animated_paths(obj)


def _is_loose(obj: Any) -> bool:
    """Whether an object is a piece. Whatever a cut sets loose has an offset for its grain."""
    if obj.type != "MESH" or kind_of(obj):
        return False
    if obj.rigid_body:
        return _falls(obj)
    return obj[ROLE] in ("piece", "chip", "dust") if ROLE in obj else GRAIN_OFFSET in obj


def _piece(obj: Any, options: ExportOptions) -> RigidPiece | None:
    """An object's body, or None if it is flat."""
    now = world_matrix(obj)
    shape = shape_of(obj)
    start = np.array(shape.matrix)
    matrix = start if options.animation and _falls(obj) else now
    if not len(shape.hull):
        return None
    moved = matrix @ np.linalg.inv(start)
    center, turn = transformed(shape.center, moved), Matrix(matrix.tolist()).to_quaternion()
    place = np.array(Matrix.LocRotScale(center.tolist(), turn.normalized(), None))
    points = transformed(shape.hull.reshape(-1, 3), np.linalg.solve(place, moved))
    corners = hull_of(_outermost(np.unique(points, axis=0)))
    if abs(cone_volumes(corners).sum()) <= _FLAT * shape.size**3:
        return None
    hull = Mesh.of_triangles(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))
    body = obj.rigid_body
    mass = body.mass if body else STONE * shape.volume * abs(np.linalg.det(moved))
    # What stands still in Blender waits for a touch, as do pieces that bonds hold.
    waits = not body or (body.use_deactivation and body.use_start_deactivated)
    return RigidPiece(
        place,
        np.linalg.solve(place, matrix),
        now @ np.linalg.solve(matrix, place),
        welded_by_place(hull),
        max(mass * options.unit**3, _LIGHTEST),
        bool(waits and (not body or np.allclose(matrix, start, atol=1e-4))),
    )


def _outermost(points: Floats) -> Floats:
    """A few of a hull's points. After its ends, each is the farthest from those before it."""
    if len(points) <= _HULL_POINTS:
        return points
    axes = np.linalg.eigh(np.cov(points.T))[1]
    chosen = np.unique([(points @ axes).argmin(axis=0), (points @ axes).argmax(axis=0)]).tolist()
    gaps = lengths(points[:, None] - points[chosen]).min(axis=1)
    while len(chosen) < _HULL_POINTS:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, lengths(points - points[chosen[-1]]))
    return points[chosen]
