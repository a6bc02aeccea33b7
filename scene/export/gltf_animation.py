"""Adds an export's tracks to a glTF file, as an animation for each clip, which starts at zero."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.steps import Steps
from ..boss.rig import frame_rate
from .animation.tracks import LOCATION, ROTATION, SCALE, SCENE_CLIP, Y_UP, Track, by_clip
from .gltf_file import GltfFile, store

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

    done = 0
    for name, own in by_clip(tracks).items():
        start, channels, samplers = first if name == SCENE_CLIP else 0, [], list[Any]()
        for track in own:
            node = nodes[track.obj][track.bone and track.bone.name]
            target = {"node": node, "path": _PATHS[track.columns.start]}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append(
                {
                    "input": accessor_of((track.frames - start) / fps, bounds=True),
                    "output": accessor_of(_values(track)),
                    "interpolation": "STEP" if track.holds else "LINEAR",
                }
            )
            yield (done := done + 1) / len(tracks)
        file.add("animations", {"name": name, "channels": channels, "samplers": samplers})


def _nodes(file: GltfFile, names: Mapping[Any, str]) -> dict[Any, dict[str | None, int]]:
    """For each object, the index of its node under None, and those of its bones by name."""
    nodes, found = file.json["nodes"], {}
    indices = {id(node): index for index, node in enumerate(nodes)}
    for obj, name in names.items():
        below = [indices[id(file.nodes[name])]]
        for index in below:
            below += [each for each in nodes[index].get("children", ()) if each in file.joints]
        found[obj] = {None: below[0], **{nodes[index]["name"]: index for index in below[1:]}}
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
