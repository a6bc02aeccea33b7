"""Pieces as Blender's own rigid bodies, which fall, or hold together until they are hit."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
import numpy as np

from ...geometry.carve.contacts import Contact, borne_volumes, find_contacts, groups_of
from ...geometry.core.arrays import Floats, Ints, is_listing, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.steps import Steps, between
from ..common import ownership
from ..common.progress import long_work
from ..store.wrapper import in_own_scene, kind_of, scene_of
from . import checks
from .body_shapes import BodyShape, detach, shape_of
from .bonds import add_bonds, discard_bonds, substep_of
from .cut import LOOSE_SUFFIX
from .debris import CHIP_MARK
from .floors import Floors, floors_under, instanced_floor, thicken_sheet
from .origins import animated_paths
from .poses import posing_modifiers
from .sessions import check_closed
from .throwers import is_moved, throwers_toward
from .transforms import world_matrix

Objects = bpy.types.Object | Iterable[bpy.types.Object]

STONE = 2600.0  # kilograms in a cubic meter
MAX_PIECES = 2_000
FRICTION, GRAVITY = 0.8, 9.81
# Of the thinnest chip. Blender's default margin of 4 cm would fling small chips apart.
MARGIN_SHARE = 0.002
FLOOR_DEPTH = 3.0  # how thick a plane is made, in sizes of the largest piece
STANDING = 0.01  # the widest gap under a piece that stands on a floor, of the whole's length
# A bond of strength 1 bears so many bars of its section and the whole's length, and its own load
# so many times. Blender has one limit for force and torque, so a longer whole needs more.
BARS, LOADS, LONG = 2.0, 3.0, 4.0
# Without bonds: a margin in substeps of a fall through a piece's size, and its most in that size.
PUSH, MAX_MARGIN, LOOSE_FRICTION = 1.0, 0.02, 0.5
MANY = 40  # More pieces than this need weaker bonds to burst alike, as they cushion a blow.


@long_work
def make_rigid(
    objects: Objects,
    *,
    density: float = STONE,
    strength: float = 1.0,
    against: Objects | None = None,
) -> Steps[list[bpy.types.Object]]:
    """Make rigid bodies that hold together where they touch, until something hits them.

    `density` is in kilograms to the cubic meter. With a `strength` of 0 they fall apart at once.
    They land on the meshes below them and on those in `against`, which can be animated to strike.
    Gives the bonds: empties with breakable constraints, in place of any that the objects had.
    """
    pieces = _listed(objects, "piece")
    obstacles = [] if against is None else _listed(against, "obstacle")
    density = checks.positive("density", density)
    strength = checks.positive("strength", strength, or_zero=True)
    if not pieces and not obstacles:
        return []
    _check(pieces, obstacles)
    if not pieces:
        with in_own_scene(obstacles[0]):
            _add_bodies([], [], obstacles, density, margin=0)
            _follow_animation(obstacles)
        return []
    shapes = yield from between(0, 0.4, _measured(pieces))
    hulls = [shape.hull for shape in shapes]
    contacts = yield from between(0.4, 0.8, find_contacts(hulls))
    groups = groups_of(hulls, contacts)
    lengths = _lengths(hulls, groups)

    with in_own_scene(pieces[0]):
        world, name = _world(), LOOSE_SUFFIX.sub("", pieces[0].name)
        discard_bonds(world, set(pieces))
        feet = np.array([shape.foot for shape in shapes])
        floors = floors_under(feet, set(pieces))
        copied = instanced_floor(feet, lengths.max(), f"{name} Floor", world.collection)
        floors |= copied
        detach(pieces, shapes)
        depth = FLOOR_DEPTH * max(shape.size for shape in shapes)
        bare = [obj for obj in floors if not obj.rigid_body and obj not in copied]
        sheets: list[Any] = [obj for obj in bare if thicken_sheet(obj, depth)]
        _add_bodies(pieces, shapes, [*obstacles, *floors], density, margin=0)
        _follow_animation([obj for obj in obstacles if obj not in pieces])
        for sheet in sheets:
            # Blender's own margin lies inside a hull, and makes contacts with a wide one exact.
            sheet.rigid_body.collision_shape, sheet.rigid_body.use_margin = "CONVEX_HULL", False
        ownership.record(world.collection, *copied)
        gravity = max(world.id_data.gravity.length, GRAVITY)
        if not floors:
            message = f"There is no floor under '{name}'. Add one, and make it rigid again."
            warnings.warn(message, StonewrightWarning, stacklevel=2)
        if not strength:
            _push_apart(pieces, shapes, gravity, substep_of(world))
            contacts = [contact for contact in contacts if contact.overlaps]
            return add_bonds(world, name, pieces, contacts, [0] * len(contacts))

        anchors = list(_anchors(shapes, floors, STANDING * lengths))
        # What hangs over a floor drops onto it whole. The rest sleeps until it is touched.
        stands = np.isin(groups, groups[[anchor.first for anchor in anchors]])
        heights = np.reshape([*floors.values()], (-1, len(pieces)))
        is_over_floor = np.isin(groups, groups[np.isfinite(heights).any(axis=0)])
        for obj, sleeps in zip(pieces, stands | ~is_over_floor, strict=True):
            obj.rigid_body.use_start_deactivated = bool(sleeps)
        contacts += anchors
        forces = _bearable_volumes(shapes, contacts, lengths) * strength * density * gravity
        return add_bonds(world, name, [*pieces, *floors], contacts, forces.tolist())


def let_fall(objects: Objects, *, against: bpy.types.Object | None = None) -> None:
    """Make rigid bodies of stone that fall when the animation plays.

    They bounce off `against` and off the meshes straight below it, such as a plinth and a floor.
    """
    falling = _listed(objects, "falling object")
    if against is not None:
        checks.check_mesh_object(against, "obstacle")
    if not falling:
        return
    with in_own_scene(falling[0]):
        bpy.context.view_layer.update()
        shapes, obstacles = [shape_of(obj) for obj in falling], []
        if against:
            middle = np.mean(against.bound_box, axis=0, keepdims=True)
            below = floors_under(transformed(middle, np.array(against.matrix_world)), {against})
            obstacles = [against, *below]
        _add_bodies(falling, shapes, obstacles, STONE, MARGIN_SHARE * min(falling[-1].dimensions))


def pieces_and_obstacles(selected: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    """What a selection stands for. An object's only selected piece brings all the others.

    Any other mesh is an obstacle if it is animated, or is passive or under the pieces. An animated
    one whose path meets them need not be selected.
    """
    meshes = [obj for obj in selected if obj.type == "MESH"]
    wholes = defaultdict(list)
    for obj in bpy.context.visible_objects:
        if obj.type == "MESH" and not obj.get(CHIP_MARK):
            wholes[LOOSE_SUFFIX.sub("", obj.name)].append(obj)
    pieces, chosen = [], set(meshes)
    for whole in (whole for whole in wholes.values() if len(whole) > 1):
        own = [obj for obj in whole if obj in chosen]
        pieces += whole if len(own) == 1 else own
    origins = np.array([obj.matrix_world.translation for obj in pieces])
    below = floors_under(origins, set(pieces)) if pieces else {}
    others = [obj for obj in meshes if obj not in pieces]
    obstacles = [
        obj
        for obj in others
        if obj in below
        or is_moved(obj)
        or posing_modifiers(obj)
        or (pieces and obj.rigid_body and obj.rigid_body.type == "PASSIVE")
    ]
    falling = pieces + [obj for obj in others if obj not in obstacles]
    return falling, list(dict.fromkeys(obstacles + throwers_toward(falling)))


def _listed(objects: Any, role: str) -> list[Any]:
    listed = list(objects) if is_listing(objects) else [objects]
    for obj in listed:
        checks.check_mesh_object(obj, role)
    return list(dict.fromkeys(listed))


def _check(pieces: list[Any], obstacles: list[Any]) -> None:
    if len(pieces) > MAX_PIECES:
        raise StonewrightError(
            f"There are {len(pieces):,} pieces, and up to {MAX_PIECES:,} can be made rigid at once."
        )
    scene: Any = scene_of([*pieces, *obstacles][0])
    members = set(scene.objects)
    for obj in (*pieces, *obstacles):
        if obj not in members:
            raise StonewrightError(f"'{obj.name}' is not in the scene '{scene.name}'. Link it.")
        if not obj.is_editable:
            raise StonewrightError(f"'{obj.name}' is linked from a library. Make it local first.")
    for obj in pieces:
        checks.check_target(obj)
        check_closed(obj)
        world_matrix(obj)
        if kind := kind_of(obj).lower():
            raise StonewrightError(f"'{obj.name}' is a {kind}, and no loose piece. Leave it out.")
    if scene.rigidbody_world and scene.rigidbody_world.point_cache.is_baked:
        raise StonewrightError(
            "The scene's rigid bodies are baked. Press Delete Bake in its Rigid Body World first."
        )


def _measured(pieces: list[Any]) -> Steps[list[BodyShape]]:
    shapes: list[BodyShape] = []
    for obj in pieces:
        yield len(shapes) / len(pieces)
        with in_own_scene(pieces[0]):
            shapes.append(shape_of(obj))
        if not len(shapes[-1].hull):
            raise StonewrightError(f"'{obj.name}' has no faces, or a vertex at NaN. Leave it out.")
    return shapes


def _lengths(hulls: list[Floats], groups: Ints) -> Floats:
    """For each piece, the longest side of its group."""
    boxes = np.array([(hull.min(axis=(0, 1)), hull.max(axis=(0, 1))) for hull in hulls])
    return np.array([np.ptp(boxes[groups == group], axis=(0, 1)).max() for group in groups])


def _anchors(shapes: list[BodyShape], floors: Floors, gaps: Floats) -> Iterator[Contact]:
    """The contacts of pieces with what they stand on. Floors are numbered after the pieces."""
    for row, shape in enumerate(shapes if floors else ()):
        heights = [under[row] for under in floors.values()]
        if max(heights) > shape.hull[..., 2].min() - gaps[row]:
            point = np.append(shape.center[:2], max(heights))
            floor = len(shapes) + int(np.argmax(heights))
            yield Contact(row, floor, point, shape.volume ** (2 / 3), overlaps=False)


def _bearable_volumes(shapes: list[BodyShape], contacts: list[Contact], lengths: Floats) -> Floats:
    """The volume whose weight breaks each bond."""
    loads = borne_volumes(np.array([shape.volume for shape in shapes]), contacts)
    length = lengths[[contact.first for contact in contacts]]
    bars = length * [contact.area for contact in contacts]
    bars *= min(MANY / len(shapes), 1) ** 0.5
    return (BARS * bars + LOADS * loads) * np.maximum(length / LONG, 1)


def _add_bodies(
    falling: list[Any], shapes: list[BodyShape], obstacles: list[Any], density: float, margin: float
) -> None:
    """Obstacles that are rigid bodies already stay as they are."""
    fixed = [obj for obj in dict.fromkeys(obstacles) if not obj.rigid_body and obj not in falling]
    bodies = _world().collection.objects
    members = set(bodies)
    for obj in (*falling, *fixed):
        if obj not in members:
            bodies.link(obj)
    bpy.context.view_layer.update()
    for obj in (*falling, *fixed):
        if body := obj.rigid_body:
            body.friction, body.use_margin, body.collision_margin = FRICTION, True, margin
            body.mesh_source = "FINAL"
    for obj in fixed:
        if body := obj.rigid_body:
            body.type, body.collision_shape, body.kinematic = "PASSIVE", "MESH", is_moved(obj)
    for obj, shape in zip(falling, shapes, strict=True):
        if body := obj.rigid_body:
            body.type, body.collision_shape = "ACTIVE", "CONVEX_HULL"
            # Blender itself multiplies a mass by the cube of the unit scale when it shows it.
            body.mass = shape.volume * density
            body.use_deactivation, body.use_start_deactivated = True, False


def _follow_animation(obstacles: list[Any]) -> None:
    """A body that was keyed after it was made rigid follows its keys, unless they say when to."""
    for obj in obstacles:
        paths = animated_paths(obj)
        is_keyed = any(path.startswith(("location", "rotation", "delta")) for path in paths)
        if obj.rigid_body and is_keyed and "rigid_body.kinematic" not in paths:
            obj.rigid_body.kinematic = True


def _push_apart(pieces: list[Any], shapes: list[BodyShape], gravity: float, substep: float) -> None:
    """Pieces that fit would stand as a dry wall does. Margins that overlap push them apart."""
    for obj, shape in zip(pieces, shapes, strict=True):
        margin = PUSH * np.sqrt(gravity * shape.size) * substep
        obj.rigid_body.collision_margin = min(margin, MAX_MARGIN * shape.size)
        obj.rigid_body.friction = LOOSE_FRICTION


def _world() -> Any:
    scene: Any = bpy.context.scene
    if is_new := scene.rigidbody_world is None:
        with bpy.context.temp_override(scene=scene):
            bpy.ops.rigidbody.world_add()
    world: Any = scene.rigidbody_world
    if is_new:
        cache = world.point_cache
        cache.frame_start, cache.frame_end = scene.frame_start, scene.frame_end
    if world.collection is None:
        world.collection = bpy.data.collections.new("RigidBodyWorld")
    return world
