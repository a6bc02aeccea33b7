"""What becomes of pieces and chips."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.core.arrays import is_listing
from ..common.ownership import delete_temporary
from ..store.wrapper import in_own_scene
from .checks import check_mesh_object

# Blender's default margin of 4 cm would fling small chips apart.
MARGIN_SHARE = 0.002
FRICTION = 0.8
# Tools look through the chips that they made, unless a chip is selected.
CHIP_MARK = "stonewright_chip"


def let_fall(
    objects: bpy.types.Object | Iterable[bpy.types.Object],
    *,
    against: bpy.types.Object | None = None,
) -> None:
    """Make rigid bodies that fall when the animation plays.

    They bounce off `against` and off the meshes straight below it, such as a plinth and a floor.
    """
    given: Any = objects
    falling = list(given) if is_listing(given) else [given]
    for obj in falling:
        check_mesh_object(obj, "falling object")
    if against is not None:
        check_mesh_object(against, "obstacle")
    if falling:
        with in_own_scene(falling[0]):
            _make_rigid(falling, against)


def _make_rigid(falling: list[Any], against: bpy.types.Object | None) -> None:
    bpy.context.view_layer.update()
    obstacles = [against, *_below(against)] if against else []
    fixed = [obj for obj in obstacles if not obj.rigid_body and obj not in falling]
    bodies = _rigid_body_collection(bpy.context.scene)
    for obj in (*falling, *fixed):
        if obj.name not in bodies.objects:
            bodies.objects.link(obj)
    bpy.context.view_layer.update()
    for obj in (*falling, *fixed):
        body: Any = obj.rigid_body
        if body is None:
            continue
        body.type = "PASSIVE" if obj in fixed else "ACTIVE"
        body.collision_shape = "MESH" if obj in fixed else "CONVEX_HULL"
        body.friction, body.use_margin = FRICTION, True
        body.collision_margin = MARGIN_SHARE * min(falling[-1].dimensions[:])


def discard(objects: Sequence[bpy.types.Object]) -> None:
    """Delete what a cut has just set loose, with its meshes."""
    delete_temporary(*objects, *(obj.data for obj in objects))


def _below(top: Any) -> Iterator[bpy.types.Object]:
    """The visible meshes straight below the middle of an object that are no rigid bodies yet."""
    middle = top.matrix_world @ ((Vector(top.bound_box[0]) + Vector(top.bound_box[6])) / 2)
    obj: Any
    for obj in bpy.context.view_layer.objects:
        if obj == top or obj.type != "MESH" or obj.rigid_body or not obj.is_editable:
            continue
        if obj.visible_get() and obj.data.polygons and not obj.get(CHIP_MARK):
            to_local = obj.matrix_world.inverted_safe()
            if obj.ray_cast(to_local @ middle, to_local.to_3x3() @ Vector((0, 0, -1)))[0]:
                yield obj


def _rigid_body_collection(scene: Any) -> bpy.types.Collection:
    if scene.rigidbody_world is None:
        with bpy.context.temp_override(scene=scene):
            bpy.ops.rigidbody.world_add()
    world = scene.rigidbody_world
    if world.collection is None:
        world.collection = bpy.data.collections.new("RigidBodyWorld")
    return world.collection
