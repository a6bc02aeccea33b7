"""Characters made in code: skeletons in several naming schemes, with a block for each bone."""

import bpy
import numpy as np
from boss_checks import seen
from mathutils import Matrix, Quaternion, Vector

# A joint: its parent, head, tail and thickness. Those that end in "<" are mirrored as ">".
BIPED = {
    "hips": (None, (0, 0, 1), (0, 0, 1.25), 0.22),
    "chest": ("hips", (0, 0, 1.25), (0, 0, 1.6), 0.22),
    "head": ("chest", (0, 0, 1.6), (0, 0, 2), 0.13),
    "arm<": ("chest", (0.22, 0, 1.5), (0.6, 0, 1.5), 0.06),
    "forearm<": ("arm<", (0.6, 0, 1.5), (0.9, 0, 1.5), 0.06),
    "hand<": ("forearm<", (0.9, 0, 1.5), (1.05, 0, 1.5), 0.06),
    "thigh<": ("hips", (0.13, 0, 1), (0.13, 0, 0.5), 0.08),
    "shin<": ("thigh<", (0.13, 0, 0.5), (0.13, 0, 0), 0.08),
}
QUADRUPED = {
    "hips": (None, (0, 0.6, 0.8), (0, 0, 0.8), 0.2),
    "chest": ("hips", (0, 0, 0.8), (0, -0.6, 0.8), 0.2),
    "head": ("chest", (0, -0.6, 0.9), (0, -1.1, 1.2), 0.12),
    "tail": ("hips", (0, 0.6, 0.9), (0, 1.3, 1.0), 0.04),
    "arm<": ("chest", (0.15, -0.5, 0.7), (0.15, -0.5, 0.35), 0.05),
    "forearm<": ("arm<", (0.15, -0.5, 0.35), (0.15, -0.5, 0), 0.05),
    "thigh<": ("hips", (0.15, 0.5, 0.7), (0.15, 0.5, 0.35), 0.05),
    "shin<": ("thigh<", (0.15, 0.5, 0.35), (0.15, 0.5, 0), 0.05),
}


def plain_name(joint):
    return joint.replace("<", ".L").replace(">", ".R")


def both_sides(joints):
    mirrored = {
        name.replace("<", ">"): (parent.replace("<", ">"), (-a[0], *a[1:]), (-b[0], *b[1:]), size)
        for name, (parent, a, b, size) in joints.items()
        if "<" in name
    }
    return joints | mirrored


def make_rig(bones):
    """An armature of {name: (parent, head, tail, ...)}."""
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (_, head, tail, *_) in bones.items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = head, tail
    for name, (parent, *_) in bones.items():
        rig.data.edit_bones[name].parent = rig.data.edit_bones.get(parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def from_faces(points, faces):
    """As in carve_checks.py, which a real window cannot import."""
    obj = bpy.data.objects.new("Mesh", bpy.data.meshes.new("Mesh"))
    obj.data.from_pydata(points, [], faces)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def box(low, high):
    bpy.ops.mesh.primitive_cube_add(size=1, location=np.add(low, high) / 2)
    bpy.context.object.scale = np.subtract(high, low)
    return bpy.context.object


def tube(rig, bones, size, name):
    """One closed, square tube along a straight chain of bones, skinned to them."""
    points, owners = [], []
    for bone in (rig.data.bones[each] for each in bones):
        first, last = -0.1 if not points else 0.1, 1.0 if bone.name == bones[-1] else 0.9
        for share in (first, 0.5, last):
            ring = ((-1, -1), (-1, 1), (1, 1), (1, -1))
            ring = [Vector((x * size, share * bone.length, z * size)) for x, z in ring]
            points += [bone.matrix_local @ corner for corner in ring]
            owners += [bone.name] * 4
    end = len(points) - 4
    sides = [(k, k - k % 4 + (k + 1) % 4) for k in range(end)]
    faces = [(a, b, b + 4, a + 4) for a, b in sides] + [(3, 2, 1, 0), tuple(range(end, end + 4))]
    obj = from_faces(points, faces)
    obj.name = name
    for bone in bones:
        members = [index for index, owner in enumerate(owners) if owner == bone]
        obj.vertex_groups.new(name=bone).add(members, 1.0, "REPLACE")
    obj.modifiers.new("Armature", "ARMATURE").object = obj.parent = rig
    return obj


def hang(obj, name, rig, bone):
    """Parent an object to a bone of a rig at rest, and leave it where it is."""
    rest = rig.data.bones[bone]
    obj.name, obj.parent, obj.parent_type, obj.parent_bone = name, rig, "BONE", bone
    tail = rest.matrix_local @ Matrix.Translation((0, rest.length, 0))
    obj.matrix_parent_inverse = tail.inverted()
    return obj


def add_clip(rig, name, turns):
    """An action that turns some bones about their X axes and back. It is left stashed."""
    animation = rig.animation_data_create()
    action = animation.action = bpy.data.actions.new(name)
    for frame, share in ((1, 0), (11, 1), (21, 0)):
        for bone, angle in turns.items():
            rig.pose.bones[bone].rotation_quaternion = Quaternion((1, 0, 0), angle * share)
            rig.pose.bones[bone].keyframe_insert("rotation_quaternion", frame=frame)
    action.use_fake_user, animation.action = True, None
    return action


def soldier():
    """A biped of six skinned meshes in mid-pose. Its sword touches nothing; its cape is flat."""
    bones = {
        plain_name(name): (parent and plain_name(parent), *rest)
        for name, (parent, *rest) in both_sides(BIPED).items()
    }
    bones["socket"] = ("hand.R", (-1, -0.1, 1.5), (-1, -0.2, 1.5))
    bones["hand_ik.L"] = (None, (0.95, 0, 1.5), (1.1, 0, 1.5))
    rig = make_rig(bones)
    rig.data.bones["socket"].use_deform = False
    tube(rig, ["hips", "chest"], 0.22, "Body")
    tube(rig, ["head"], 0.13, "Head")
    for side in "LR":
        tube(rig, [f"{b}.{side}" for b in ("arm", "forearm", "hand")], 0.06, f"Arm.{side}")
        tube(rig, [f"{b}.{side}" for b in ("thigh", "shin")], 0.08, f"Leg.{side}")
    sword = hang(box((-1.03, -1.1, 1.47), (-0.97, -0.12, 1.53)), "Sword", rig, "socket")
    gem = box((-1.05, -1.2, 1.45), (-0.95, -1.08, 1.55))
    gem.name, gem.parent = "Gem", sword
    gem.matrix_parent_inverse = sword.matrix_basis.inverted()
    hang(box((0.8, -0.14, 1.2), (1.2, -0.1, 1.8)), "Shield", rig, "hand_ik.L")
    hang(box((-0.17, -0.17, 1.8), (0.17, 0.17, 2.1)), "Helmet", rig, "head")
    cape = [(-0.2, 0.25, 1.55), (0.2, 0.25, 1.55), (0.3, 0.5, 0.6), (-0.3, 0.5, 0.6)]
    hang(from_faces(cape, [(0, 1, 2, 3)]), "Cape", rig, "chest")
    for obj in rig.children_recursive:
        obj.data.materials.clear()
        obj.data.materials.append(bpy.data.materials.new(obj.name))
    add_clip(rig, "Idle", {"head": 0.1})
    add_clip(rig, "Walking", {"thigh.L": 0.5, "thigh.R": -0.5})
    add_clip(rig, "Sword Attack", {"arm.R": 1.2, "thigh.L": 1.5})
    wave = {"arm.R": 0.6, "forearm.R": 0.4, "socket": 0.3, "chest": 0.2, "head": -0.3}
    rig.animation_data.action = add_clip(rig, "Wave", wave)
    rig.location, rig.rotation_euler = (3, 1, 0), (0, 0, 0.7)
    bpy.context.scene.frame_set(9)
    bpy.context.view_layer.objects.active = rig
    return rig


def materials_of(obj):
    """The names of the materials that an object's faces have, but for that of cut faces."""
    names = {obj.material_slots[face.material_index].name for face in obj.data.polygons}
    return {name for name in names if "Marble" not in name}


def drawn(objects):
    """The corners of all the faces of some objects as they are drawn: places, then normals."""
    rows = []
    for obj in objects:
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        turn = np.linalg.inv(np.array(obj.matrix_world)[:3, :3])
        normals = np.array([each.vector for each in mesh.corner_normals]) @ turn
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        rows.append(np.hstack([seen(obj)[0][[each.vertex_index for each in mesh.loops]], normals]))
    return np.vstack(rows)


def chop(boss, bone, share=0.5, radius=0.1, **options):
    """Cut across a bone in its present pose."""
    bpy.context.view_layer.update()
    pose = boss.rig.pose.bones[bone]
    matrix = boss.rig.matrix_world @ pose.matrix
    place, way = matrix @ Vector((0, share * pose.length, 0)), matrix.col[2].xyz
    return boss.hit(place, way, weapon="sword", size=radius, edge=matrix.col[0].xyz, **options)
