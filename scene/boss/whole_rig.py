"""Makes one boss of all the meshes on a rig, and gives the user's meshes back."""

import re
import warnings
from collections import Counter
from math import pi
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.boss import volumes
from ...geometry.boss.attachments import Attachments, find_attachments
from ...geometry.boss.detaching import drop_detached
from ...geometry.boss.parts import TORSO, find_parts, stumps
from ...geometry.boss.skeleton import NO_BONE, Bones, Skeleton, Skin
from ...geometry.boss.stages import WEIGHTS
from ...geometry.carve.cuts import CutPlan
from ...geometry.carve.solid import Solid, solid_of
from ...geometry.core.arrays import Bools, Floats, Ints, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, between
from ...geometry.core.triangles import areas_of, totals
from ..carve.checks import MAX_TRIANGLES
from ..carve.transforms import world_matrix
from ..common import ownership
from ..common.meshes import read_vectors, triangle_count, write_attribute
from ..store.boss import BossSettings, JoinedRig, is_boss
from ..store.kits import role_of
from . import health
from .joining import JoinedMesh
from .rig import ancestry, front_angle
from .rig_meshes import objects_on

_PLAIN_RIG_NAME = re.compile(r"(armature|(meta)?rig|root|skeleton)[\W_\d]*", re.IGNORECASE)


class RigPlan(NamedTuple):
    joined: JoinedMesh
    parts: list[str]
    part_bones: dict[str, list[str]]
    labels: Ints  # as in `health.LABEL`
    stumps: Bools
    segments: Ints
    attachments: Attachments
    front: float


def boss_on(rig: Any) -> Any:
    return next(filter(is_boss, objects_on(rig)), None)


def hidden_meshes(rig: Any) -> list[Any]:
    """The user's meshes that were hidden when a boss was made of this rig."""
    if not JoinedRig.is_on(rig):
        return []
    listed = {each.object for each in JoinedRig.of(rig).originals}
    return [obj for obj in objects_on(rig) if obj in listed and obj.hide_viewport]


def meshes_to_join(rig: Any) -> list[Any]:
    """The objects that a boss of this rig would be made of, or a refusal."""
    if rig.library or rig.data.library:
        raise StonewrightError(
            f"'{rig.name}' is linked from a library. Use Object > Relations > Make Local first."
        )
    if boss := boss_on(rig):
        raise StonewrightError(f"'{rig.name}' has a boss already: '{boss.name}'.")
    hidden = hidden_meshes(rig)  # of a boss that has been deleted
    objects = [o for o in objects_on(rig) if o in hidden or (o.visible_get() and not o.hide_render)]
    if not objects:
        raise StonewrightError(
            f"'{rig.name}' has no visible mesh. Show one, or parent one to it or to a bone."
        )
    for obj in (rig, *objects):
        if obj.mode not in ("OBJECT", "POSE"):
            raise StonewrightError(f"'{obj.name}' is being edited. Switch to Object Mode first.")
        if obj.library or role_of(obj):
            raise StonewrightError(
                f"'{obj.name}' belongs to a library or a kit. Hide it, or use a local copy."
            )
    _check_size(rig, sum(triangle_count(obj.data) for obj in objects if obj.type == "MESH"))
    return objects


def plan_boss(rig: Any, parts: list[Any] | None) -> Steps[RigPlan]:
    """Work out the boss, and change nothing."""
    joined = JoinedMesh(rig, meshes_to_join(rig))
    if (mesh := joined.mesh) is None:
        raise StonewrightError(f"The meshes on '{rig.name}' have no faces. Add a closed mesh.")
    corners, _ = mesh.fans()
    _check_size(rig, len(corners))
    if not np.isfinite(mesh.points).all():
        raise StonewrightError(f"A mesh on '{rig.name}' has a vertex at NaN. Delete the vertex.")
    to_frame = np.array(Matrix.Rotation(-pi / 2 - front_angle(rig), 4, "Z")) @ world_matrix(rig)
    yield 0.3
    solid = yield from between(0.3, 0.6, solid_of.steps(mesh, corners))
    if not volumes.has_volume(solid):
        raise StonewrightError(
            f"The meshes on '{rig.name}' have no volume: they are flat or wide open. "
            "Use a closed mesh, or add a Solidify modifier."
        )
    triangles, bodies = mesh.corners[corners], np.zeros(len(mesh.points), int)
    bodies[triangles] = solid.bodies.values[:, None]
    bones = _bones(rig, to_frame)
    skin = _skin(joined, bones.names, triangles, to_frame)
    skeleton = Skeleton(bones, skin)
    found = find_parts(skeleton)
    part_bones = found.bones if len(found.bones) > 1 else {health.ONLY_PART: skeleton.used}
    skin = skin._replace(props=_true_props(skin, skeleton, found.bones))
    if parts is not None:
        part_bones = _chosen_parts(joined, skeleton, part_bones, parts)
    labels = _labels(joined, skeleton, part_bones) * (skin.props == 0)
    names = list(part_bones)
    if empty := [name for label, name in enumerate(names, 1) if label not in labels]:
        raise StonewrightError(
            f"The part {empty[0]!r} has no vertex of its own. Assign some, or leave it out."
        )
    if not names:
        names, labels = [health.ONLY_PART], np.ones_like(labels)
    at_rest = skin._replace(points=mesh.points / np.ptp(mesh.points, axis=0).max())
    bodies = np.unique(bodies, return_inverse=True)[1]
    steps = find_attachments(skeleton, at_rest, triangles, bodies, found.bones[TORSO])
    segments, attachments = yield from between(0.6, 1, steps)
    named = {part: [bones.names[bone] for bone in own] for part, own in part_bones.items()}
    short = stumps(skeleton, part_bones, skin.points, labels)
    return RigPlan(joined, names, named, labels, short, segments, attachments, found.front)


def _character_name(rig: Any, objects: list[Any]) -> str:
    """A rig's name or, if that tells nothing, the word that begins most of its meshes' names."""
    words = Counter(re.split(r"[\W_]", obj.name)[0] for obj in objects)
    word, count = words.most_common(1)[0]
    is_shared = word and 2 * count > len(objects)
    return word if is_shared and _PLAIN_RIG_NAME.fullmatch(rig.name) else rig.name


def write_boss(plan: RigPlan) -> Any:
    """Put the joined mesh in place of the user's, which are hidden."""
    rig, sources = plan.joined.rig, plan.joined.sources
    obj = plan.joined.write(f"{_character_name(rig, [source.object for source in sources])} Boss")
    write_attribute(obj.data, health.SEGMENT, "INT", "POINT", plan.segments)
    write_attribute(obj.data, health.STUMP, "BOOLEAN", "POINT", plan.stumps)
    own = (each for each in sources[0].object.users_collection if each.is_editable)
    collection = next((each for each in own if not each.override_library), None)
    (collection or bpy.context.scene.collection).objects.link(obj)
    show_meshes(rig)
    stored = JoinedRig.of(rig)
    for source in sources:
        stored.originals.add().object = source.object
        source.object.hide_viewport = source.object.hide_render = True
        if source.bone and not (bone := rig.data.bones[source.bone]).use_deform:
            bone.use_deform, stored.prop_bones = True, [*stored.prop_bones, bone.name]
    settings = BossSettings.of(obj)
    settings.attachments, settings.front = np.column_stack(plan.attachments), plan.front
    return obj


def warn_of_left_out(rig: Any, obj: Any) -> None:
    """A prop that is hidden only by its eye icon would float in a render once its limb is off."""
    left_out = (each for each in objects_on(rig) if each.type == "MESH" and each != obj)
    if rendered := [f"'{each.name}'" for each in left_out if _is_rendered(each)]:
        warnings.warn(
            f"Hidden, and so not in the boss, but still in renders: {', '.join(rendered):.200}. "
            "Switch off their camera icons in the Outliner.",
            StonewrightWarning,
            stacklevel=2,
        )


def attachments_of(settings: Any) -> Attachments:
    bodies, targets, is_torso, gaps, slacks = settings.attachments.T
    return Attachments(bodies.astype(int), targets.astype(int), is_torso > 0, gaps, slacks)


def drop_from_rig(obj: Any, mesh: Mesh, solid: Solid, plan: CutPlan, vertices: Ints) -> None:
    """Have a plan, at rest, follow a boss's attachments. `vertices` are the solid's in the mesh."""
    settings = BossSettings.of(obj)
    if health.SEGMENT not in mesh.attributes:
        return
    table = attachments_of(settings)
    # Before the first hit, the stored box knows nothing of a scale that has been applied.
    whole = np.reshape(settings.box, (2, 3)) if settings.hits else mesh.points
    segments = mesh[health.SEGMENT].take(vertices).clip(0, len(table.bodies) - 1)
    drop_detached(solid, plan, table, segments, float(np.ptp(whole, axis=0).max()))


def show_meshes(rig: Any) -> list[Any]:
    """Take back what making a boss did to a rig and its meshes, and give those."""
    shown = hidden_meshes(rig)
    for obj in shown:
        obj.hide_viewport = obj.hide_render = False
    for name in JoinedRig.of(rig).prop_bones if JoinedRig.is_on(rig) else ():
        if bone := rig.data.bones.get(name):
            bone.use_deform = False
    rig.property_unset("stonewright_joined")
    return shown


def remove_boss(obj: Any, rig: Any) -> None:
    """Delete a whole boss's object, or hide it if the user has made it their own."""
    collections = obj.users_collection
    for collection in collections:
        collection.objects.unlink(obj)
    obj.property_unset("stonewright")
    obj.property_unset("stonewright_boss")
    if obj in ownership.recorded(rig) and not ownership.discard(rig, [obj]):
        return
    for collection in collections:
        collection.objects.link(obj)
    obj.hide_viewport = obj.hide_render = True
    message = f"'{obj.name}' was changed or is in use, so it is kept, hidden."
    warnings.warn(message, StonewrightWarning, stacklevel=2)


def _is_rendered(obj: Any) -> bool:
    is_in_layer = bpy.context.view_layer.objects.get(obj.name) == obj
    is_shown = not (obj.hide_render or all(each.hide_render for each in obj.users_collection))
    return bool(is_in_layer and is_shown and obj.data.polygons)


def _check_size(rig: Any, triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise StonewrightError(
            f"The meshes on '{rig.name}' have {triangles:,} triangles, and a boss takes up to "
            f"{MAX_TRIANGLES:,}. Hide some, or lower their subdivision."
        )


def _bones(rig: Any, to_frame: Floats) -> Bones:
    """The rig's bones, and a last one that stands for the rig itself."""
    bones, names = rig.data.bones, rig.data.bones.keys()
    parents = [bones.find(bone.parent.name) if bone.parent else NO_BONE for bone in bones]
    ends = (np.vstack([read_vectors(bones, f), (0, 0, 0)]) for f in ("head_local", "tail_local"))
    return Bones([*names, ""], [*parents, NO_BONE], *(transformed(e, to_frame) for e in ends))


def _heaviest(joined: JoinedMesh, numbers: dict[str, int], default: int) -> Ints:
    """For each vertex, the number of the vertex group that weighs most on it, among some."""
    assert joined.mesh
    known = {group: numbers[name] for group, name in enumerate(joined.groups) if name in numbers}
    return np.array(
        [
            max(((w, known[g]) for g, w in pairs if w and g in known), default=(0, default))[1]
            for pairs in joined.mesh[WEIGHTS]
        ]
    )


def _skin(joined: JoinedMesh, names: list[str], triangles: Ints, to_frame: Floats) -> Skin:
    assert joined.mesh
    points = transformed(joined.mesh.points.astype(float), to_frame)
    areas = totals(triangles.ravel(), areas_of(points[triangles]).repeat(3) / 3)
    bones = _heaviest(joined, {name: bone for bone, name in enumerate(names)}, NO_BONE)
    if (bones == NO_BONE).all():
        bones[:] = len(names) - 1
    own = {source.object: number for number, source in enumerate(joined.sources, 1) if source.bone}
    # A mesh that is parented to a prop is a part of that prop.
    numbers = [
        [own[each] for each in ancestry(source.object) if each in own][-1] if source.bone else 0
        for source in joined.sources
    ]
    props = np.repeat(numbers, [len(source.mesh.points) for source in joined.sources])
    return Skin(points, areas, bones, props)


def _true_props(skin: Skin, skeleton: Skeleton, parts: dict[str, list[int]]) -> Ints:
    """The props, without the rigid meshes of a part that has no skin, such as a robot's arm."""
    rigid = [bone for own in parts.values() if not skeleton.is_skinned[own].any() for bone in own]
    return skin.props * ~np.isin(skin.bones, rigid)


def _chosen_parts(
    joined: JoinedMesh, skeleton: Skeleton, found: dict[str, list[int]], names: list[Any]
) -> dict[str, list[int]]:
    """The bones of each named part: one that was found, a bone's branch, or a vertex group."""
    bones, chosen = skeleton.bones.names, {}
    for name in names:
        if not isinstance(name, str) or not name or name not in (*found, *bones, *joined.groups):
            raise StonewrightError(
                f"'{joined.rig.name}' has no part {name!r:.60}. "
                f"Use a bone, a vertex group, or one of: {', '.join(found)}."
            )
        is_used = name in bones and bones.index(name) in skeleton.used
        chosen[name] = found.get(name, skeleton.branch(bones.index(name)) if is_used else [])
    return chosen


def _labels(joined: JoinedMesh, skeleton: Skeleton, parts: dict[str, list[int]]) -> Ints:
    """Each vertex's part. A vertex group comes first, and then the part with the fewest bones."""
    numbers = {name: label for label, name in enumerate(parts, 1)}
    of_bone = np.zeros(len(skeleton.areas), int)
    for name in sorted(parts, key=lambda name: -len(parts[name])):
        of_bone[parts[name]] = numbers[name]
    grouped = _heaviest(joined, {name: numbers[name] for name in parts if not parts[name]}, 0)
    return np.where(grouped, grouped, of_bone[skeleton.vertex_bones])
