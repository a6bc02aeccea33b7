"""Adds an export's tracks to a glTF file, as one animation that starts at zero."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.steps import Steps
from ..boss.rig import frame_rate
from .gltf_file import GltfFile, store
from .tracks import LOCATION, ROTATION, SCALE, Y_UP, Track

_PATHS = {LOCATION.start: "translation", ROTATION.start: "rotation", SCALE.start: "scale"}


def add_animation(file: GltfFile, tracks: Sequence[Track], names: Mapping[Any, str]) -> Steps[None]:
    """`names` are those that the objects of the tracks have in the file."""
    if not tracks:
        return
    nodes, first, fps = _nodes(file, names), bpy.context.scene.frame_start, frame_rate()
    accessors: dict[tuple[Any, ...], int] = {}

    def accessor_of(values: Floats, *, bounds: bool = False) -> int:
        rows = values.astype(np.float32)
        if (key := (rows.shape, rows.tobytes())) not in accessors:
            accessors[key] = file.add_accessor(store(file.spool, rows, bounds=bounds))
        return accessors[key]

    samplers: list[Any] = []
    channels = []
    for track in tracks:
        node = nodes[track.obj][track.bone and track.bone.name]
        target = {"node": node, "path": _PATHS[track.columns.start]}
        channels.append({"sampler": len(samplers), "target": target})
        samplers.append(
            {
                "input": accessor_of((track.frames - first) / fps, bounds=True),
                "output": accessor_of(_values(track)),
                "interpolation": "STEP" if track.holds else "LINEAR",
            }
        )
        yield len(samplers) / len(tracks)
    file.add("animations", {"name": "Animation", "channels": channels, "samplers": samplers})


def _nodes(file: GltfFile, names: Mapping[Any, str]) -> dict[Any, dict[str | None, int]]:
    """For each object, the index of its node under None, and those of its bones by name."""
    nodes, scene = file.json["nodes"], file.json["scenes"][file.json.get("scene", 0)]
    roots, found = {nodes[index]["name"]: index for index in scene["nodes"]}, {}
    for obj, name in names.items():
        below = list(nodes[roots[name]].get("children", ()))
        for index in below:
            below += nodes[index].get("children", ())
        bones = {nodes[index]["name"]: index for index in below if "mesh" not in nodes[index]}
        found[obj] = {None: roots[name], **bones}
    return found


def _values(track: Track) -> Floats:
    """A track in the file's axes. A mesh is turned to have Y up, but no bone or camera is."""
    if track.bone:
        values = track.values if track.bone.parent else track.turned(Y_UP)
    elif track.obj.type == "CAMERA":
        values = track.turned(Y_UP)
    else:
        values = track.turned(Y_UP, Y_UP.inverted())
    return np.roll(values, -1, axis=1) if track.columns == ROTATION else values
