"""Finds the ground around a boss: a terrain, a town's paving, or any other mesh in the scene."""

from typing import Any

import bpy
import numpy as np

from ...geometry.boss.duel import ARENA
from ...geometry.boss.ground import GroundCollider
from ...geometry.boss.rigid_body import PhysicsWorld
from ...geometry.core.arrays import Bools, Floats, lengths, transformed
from ...geometry.core.triangles import normals_of
from ..common.chunks import is_water
from ..common.meshes import read_triangles, shown_mesh
from ..store.boss import is_boss
from .debris import ROLE
from .rig import frame_rate

# In boss heights.
THROWN, SMALLEST = 2.0, 0.05
MAX_TRIANGLES = 150_000  # Beyond this, the smallest are left out.


def world_around(
    places: Floats, height: float, floor: float, *, is_arena: bool = False
) -> PhysicsWorld:
    """The ground that debris thrown from (n, 3) places can land on, or a whole fight can use."""
    reach = (THROWN + ARENA * is_arena) * height
    low, high = places.min(axis=0) - reach, places.max(axis=0) + reach
    found: list[Floats] = [np.empty((0, 3, 3))]
    wet = [np.empty(0, bool)]
    known: dict[int, Floats] = {}
    instance: Any
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if obj.type != "MESH" or ROLE in obj.original or is_boss(obj.original):
            continue
        if (key := obj.data.as_pointer()) not in known:
            with shown_mesh(obj) as mesh:
                points, triangles = read_triangles(mesh)
            known[key] = points[triangles]
        matrix, corners = np.array(instance.matrix_world), known[key]
        box = transformed(np.array(obj.bound_box), matrix)
        if _overlap(box[None], low, high)[0] and np.ptp(box, axis=0).max() > SMALLEST * height:
            corners = transformed(corners, matrix)
            found.append(corners[_overlap(corners, low, high)])
            wet.append(np.full(len(found[-1]), is_water(obj.original)))
    corners = np.vstack(found)
    largest = np.argsort(-lengths(normals_of(corners)), kind="stable")[:MAX_TRIANGLES]
    ground = GroundCollider(floor, corners[largest], np.concatenate(wet)[largest])
    return PhysicsWorld(ground, height, frame_rate())


def _overlap(shapes: Floats, low: Floats, high: Floats) -> Bools:
    """Whether each of (n, k, 3) sets of points overlaps a box, seen from above."""
    return ((shapes.min(axis=1) <= high) & (shapes.max(axis=1) >= low))[:, :2].all(axis=1)
