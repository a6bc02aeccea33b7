"""Adds an export's tracks to an FBX file, as a take for each clip."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import pi
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Quaternion

from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.steps import Steps, between
from ..boss.rig import frame_rate
from .animation.tracks import LOCATION, NO_TURN, ROTATION, SCALE, SCENE_CLIP, Track, by_clip
from .fbx_file import FbxFile, Record

_TICKS = 46_186_158_000  # in a second
_KEY_VERSION = 4008
_CONSTANT, _LINEAR = 1 << 1, 1 << 2
_CAMERA_TURN = Quaternion((0, 1, 0), pi / 2)  # An FBX camera looks along X.
_PROPERTIES = {
    LOCATION.start: (b"T", b"Lcl Translation"),
    ROTATION.start: (b"R", b"Lcl Rotation"),
    SCALE.start: (b"S", b"Lcl Scaling"),
}
_AXES = (b"d|X", b"d|Y", b"d|Z")
_KINDS = (b"AnimationStack", b"AnimationLayer", b"AnimationCurveNode", b"AnimationCurve")


def add_takes(file: FbxFile, tracks: Sequence[Track], names: Mapping[Any, str]) -> Steps[None]:
    """`names` are those that the objects of the tracks have in the file."""
    if not tracks:
        return
    models, scene, done = _models(file, names), bpy.context.scene, 0.0
    for name, own in by_clip(tracks).items():
        if name == SCENE_CLIP:
            layer = _add_layer(file, scene.name.encode(), scene.frame_start, scene.frame_end)
        else:
            layer = _add_layer(file, name.encode(), 0, max(track.frames[-1] for track in own))
        steps = _add_curves(file, own, layer, models)
        yield from between(done, done := done + len(own) / len(tracks), steps)
    file.root.find(b"Definitions").children += [
        Record.of(b"ObjectType", kind, children=[Record.of(b"Count", 1)]) for kind in _KINDS
    ]


def _add_curves(file: FbxFile, tracks: list[Track], layer: np.int64, models: Any) -> Steps[None]:
    for done, track in enumerate(tracks):
        letter, name = _PROPERTIES[track.columns.start]
        values, times = _values(track), _ticks(track.frames)
        defaults = [
            Record.of(b"P", axis, b"Number", b"", b"A", value)
            for axis, value in zip(_AXES, values[0].tolist(), strict=True)
        ]
        node = _add(file, b"AnimationCurveNode", letter, [Record(b"Properties70", [], defaults)])
        _connect(file, node, layer)
        _connect(file, node, models[track.obj][track.bone and track.bone.name], name)
        for axis, column in zip(_AXES, values.T, strict=True):
            curve = _add(file, b"AnimationCurve", b"", _keys(times, column, track.holds))
            _connect(file, curve, node, axis)
        yield done / len(tracks)


def _add_layer(file: FbxFile, name: bytes, first: float, last: float) -> np.int64:
    """Add a take between two frames, and give the id of its one layer."""
    start, end = _ticks(np.array([first, last]))
    times = [
        Record.of(b"P", kind + side, b"KTime", b"Time", b"", time)
        for kind in (b"Local", b"Reference")
        for side, time in ((b"Start", start), (b"Stop", end))
    ]
    stack = _add(file, b"AnimationStack", name, [Record(b"Properties70", [], times)])
    layer = _add(file, b"AnimationLayer", name, [])
    _connect(file, layer, stack)
    take = [Record.of(b"FileName", name + b".tak")]
    take += [Record.of(kind, start, end) for kind in (b"LocalTime", b"ReferenceTime")]
    file.root.find(b"Takes").children.append(Record.of(b"Take", name, children=take))
    return layer


def _keys(times: Ints, values: Floats, holds: bool) -> list[Record]:
    return [
        Record.of(b"Default", float(values[0])),
        Record.of(b"KeyVer", _KEY_VERSION),
        Record.of(b"KeyTime", times),
        Record.of(b"KeyValueFloat", values.astype(np.float32)),
        Record.of(b"KeyAttrFlags", np.array([_CONSTANT if holds else _LINEAR], np.int32)),
        Record.of(b"KeyAttrDataFloat", np.zeros(4, np.float32)),
        Record.of(b"KeyAttrRefCount", np.array([len(times)], np.int32)),
    ]


def _add(file: FbxFile, kind: bytes, name: bytes, children: list[Record]) -> np.int64:
    label = name + b"\0\1" + kind.replace(b"Animation", b"Anim")
    record = Record.of(kind, file.new_id(), label, b"", children=children)
    record.is_block = True
    file.objects.children.append(record)
    return record[0]


def _connect(file: FbxFile, child: np.int64, parent: np.int64, *name: bytes) -> None:
    """Connect an object to another, or to the other's property of a name."""
    file.connections.children.append(
        Record.of(b"C", b"OP" if name else b"OO", child, parent, *name)
    )


def _models(file: FbxFile, movers: Mapping[Any, str]) -> dict[Any, dict[str | None, np.int64]]:
    """For each object, the id of its model under None, and those of its bones by name."""
    models = {each[0]: each for each in file.objects.children if each.name == b"Model"}
    names = {key: each[1].partition(b"\0\1")[0].decode() for key, each in models.items()}
    children = defaultdict[Any, list[np.int64]](list)
    for link in file.connections.children:
        if link[1] in models:
            children[link[2]].append(link[1])
    found = {}
    for obj, name in movers.items():
        below = [file.models[name][0]]
        for key in below:
            below += [each for each in children[key] if models[each][2] == b"LimbNode"]
        found[obj] = {None: below[0], **{names[key]: key for key in below[1:]}}
    return found


def _values(track: Track) -> Floats:
    """A track in the file's axes, with turns as angles in degrees that never jump by a circle."""
    after = _CAMERA_TURN if track.obj.type == "CAMERA" else NO_TURN
    values = track.values if track.bone else track.turned(NO_TURN, after)
    if track.columns != ROTATION:
        return values
    angles = Euler()
    return np.degrees(
        [(angles := Quaternion(q).to_euler("XYZ", angles))[:] for q in values.tolist()]
    )


def _ticks(frames: Ints | Floats) -> Ints:
    return np.round(frames * (_TICKS / frame_rate())).astype(np.int64)
