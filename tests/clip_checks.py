"""What Blender shows when it plays an action, to compare exported clips with."""

import bpy
import numpy as np
from mathutils import Matrix
from mathutils.kdtree import KDTree
from stonewright.scene.common.meshes import read_triangles


def empty(name, parent=None, location=(0, 0, 0)):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    obj.parent, obj.location = parent, location
    return obj


def show(rig, action, frame, slot=None):
    """Play only an action on the user's rig, from rest."""
    animation = rig.animation_data
    animation.use_nla, animation.action = False, action
    animation.action_slot = slot or animation.action_slot or action.slots[0]
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)


def triangles(objects):
    """The (n, 3, 3) corners of some objects' triangles in the world, as they are drawn."""
    found = []
    for obj in objects:
        shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        points, corners = read_triangles(shown.data)
        matrix = np.array(shown.matrix_world)
        found.append((points @ matrix[:3, :3].T + matrix[:3, 3])[corners])
    return np.concatenate(found)


def meshes_of(rig):
    return [obj for obj in rig.children_recursive if obj.type == "MESH" and obj.visible_get()]


def gap(one, other):
    """How far the farthest point of either set lies from the other set."""
    one, other = (np.unique(np.reshape(each, (-1, 3)), axis=0) for each in (one, other))

    def farthest(points, targets):
        tree = KDTree(len(targets))
        for index, target in enumerate(targets.tolist()):
            tree.insert(target, index)
        tree.balance()
        return max(tree.find(point)[2] for point in points.tolist())

    return max(farthest(one, other), farthest(other, one))
