"""Bosses to fight, and ways of looking at them that share no code with the boss."""

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree


def seen(obj):
    """World points and triangles, as they are drawn."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh, matrix = evaluated.data, np.array(evaluated.matrix_world)
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    triangles = np.empty((len(mesh.loop_triangles), 3), np.uint32)
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return points @ matrix[:3, :3].T + matrix[:3, 3], triangles.astype(int)


def seen_volume(*objects):
    corners = [points[triangles] for points, triangles in map(seen, objects)]
    return sum(np.linalg.det(each - each[0, 0]).sum() / 6 for each in corners if len(each))


def nearest(obj, place):
    """The point of the drawn surface that is nearest to a place, and the way into it."""
    points, triangles = seen(obj)
    point, normal, *_ = BVHTree.FromPolygons(points.tolist(), triangles.tolist()).find_nearest(
        place
    )
    return point, -normal


def any_spot(obj, random):
    """A point of the drawn surface, chosen by area, and the way into it."""
    points, triangles = seen(obj)
    a, b, c = points[triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=1)
    face = random.choice(len(areas), p=areas / areas.sum())
    return (a + b + c)[face] / 3, -normals[face] / areas[face]


def joint(boss, bone):
    """Where one of the golem's bones begins."""
    bpy.context.view_layer.update()
    return boss.rig.matrix_world @ boss.rig.pose.bones[bone].head


def sever(boss, bone, frame=None, strike=None):
    """Cut through the joint at which one of the golem's bones begins."""
    if frame is not None:
        bpy.context.scene.frame_set(frame)
    place = joint(boss, bone)
    pose = boss.rig.pose.bones[bone]
    turn = (boss.rig.matrix_world @ pose.parent.matrix_channel).to_3x3()
    back = turn @ Vector((0, 1, 0))
    edge = turn @ Vector((0, 0, 1) if bone.startswith("Arm") else (1, 0, 0))
    if strike:
        return strike(place - back * 0.3, back, weapon="sword", edge=edge)
    return boss.hit(place - back * 0.1, back, weapon="sword", size=0.62, edge=edge, frame=frame)
