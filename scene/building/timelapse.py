"""Baking the growth of a town or a house into one mesh, which a node group plays."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.cells.lifetimes import NEVER, Lifetimes, with_lifetimes
from ...geometry.core.arrays import Floats
from ...geometry.core.mesh import Mesh
from ...shaders import ripple_nodes
from ..common import arguments
from ..common.compat import set_inputs
from ..common.model_meshes import write_model
from ..common.progress import progress_bar
from .display import Display

MAX_STEPS = 120  # Past this many cells, a step adds several.
MAX_FRAMES = 100_000
_SECONDS_A_CELL, _MOST_SECONDS = 0.25, 12.0
_HOLD_SECONDS = 1.5  # after the last cell


class Pace(NamedTuple):
    start: int
    frames: int
    steps: int


def plan(cell_count: int, frames: int | None, start: int) -> Pace:
    if frames is None:
        frames = ceil(min(cell_count * _SECONDS_A_CELL, _MOST_SECONDS) * _frame_rate())
    frames = round(arguments.in_range(frames, "number of frames", 1, MAX_FRAMES))
    start = round(arguments.in_range(start, "start frame", 0, MAX_FRAMES))
    return Pace(start, frames, min(cell_count, frames, MAX_STEPS))


def record(
    display: Display, rewound: Iterator[Any], centers: Floats
) -> Callable[[bpy.types.Mesh], None]:
    """Gather every face of every state, from the last to the empty one. Gives their writer."""
    lifetimes, later, steps = Lifetimes(), None, len(centers)
    fingerprints: dict[str, str] = {}
    with progress_bar(steps) as report:
        for done, state in enumerate(rewound):
            step, work = steps - done if done else NEVER, display.work(state, later)
            emptied = fingerprints.keys() & set(work.keys)
            for _, chunk in work.chunks:
                emptied.discard(chunk.key)
                if fingerprints.get(chunk.key) != chunk.fingerprint:
                    fingerprints[chunk.key] = chunk.fingerprint
                    lifetimes.rewind(chunk.key, display.flattened(chunk.build()), step)
            for key in sorted(emptied):
                del fingerprints[key]
                lifetimes.rewind(key, None, step)
            later = state
            report(done)
    whole, materials = lifetimes.mesh(), [*display.materials()]
    for model, material in display.scenery():
        model = model.with_values(slots=np.full(len(model.sizes), len(materials)))
        whole = Mesh.join([whole, with_lifetimes(model, -NEVER, NEVER)])
        materials.append(material)
    return lambda mesh: write_model(mesh, _with_loose_points(centers, whole), materials)


def play(obj: bpy.types.Object, pace: Pace, cell_size: float, *, ripples: bool) -> None:
    modifier: Any = obj.modifiers.new("Time-lapse", "NODES")
    modifier.node_group = ripple_nodes.timelapse_group()
    per_step = pace.frames / pace.steps
    settings = {
        "Start Frame": pace.start + per_step,
        "Frames per Step": per_step,
        "Ripple Frames": ripple_nodes.SECONDS * _frame_rate(),
        "Ripple Strength": float(ripples),
        "Cell Size": cell_size,
        "Steps": float(pace.steps),
    }
    set_inputs(modifier, settings)
    scene = bpy.context.scene
    scene.frame_start = pace.start
    scene.frame_end = pace.start + pace.frames + ceil(_HOLD_SECONDS * _frame_rate())


def _with_loose_points(points: Floats, whole: Mesh) -> Mesh:
    """A mesh with loose points before its own."""
    padded = {
        name: np.vstack([0 * points, values])
        for name, (domain, _, values) in whole.attributes.items()
        if domain == "POINT"
    }
    return Mesh(
        np.vstack([points, whole.points]),
        whole.corners + len(points),
        whole.sizes,
        whole.attributes,
    ).with_values(**padded)


def _frame_rate() -> float:
    render = bpy.context.scene.render
    return render.fps / render.fps_base
