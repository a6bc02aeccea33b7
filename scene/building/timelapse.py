"""Baking the growth of a town or a house into one mesh, which a node group plays."""

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.cells.lifetimes import NEVER, Growth, with_lifetimes
from ...geometry.core.arrays import Floats
from ...geometry.core.batches import Batches, joined
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, between
from ...shaders import ripple_nodes
from ..common import arguments
from ..common.compat import set_inputs
from ..common.model_meshes import write_model
from .display import Display

MAX_STEPS = 120  # Past this many cells, a step adds several.
MAX_FRAMES = 100_000
MAX_CELLS, MAX_FACES = 25_000, 12_000_000  # what fits in 8 GB
_REWINDING = 0.7  # its share of the work
_SECONDS_A_CELL, _MOST_SECONDS = 0.25, 12.0
_HOLD_SECONDS = 1.5  # after the last cell


class Pace(NamedTuple):
    start: int
    frames: int
    steps: int


def plan(cell_count: int, frames: int | None, start: int) -> Pace:
    if cell_count > MAX_CELLS:
        raise StonewrightError(
            f"There are {cell_count:,} cells, past the limit of {MAX_CELLS:,} for one time-lapse. "
            "Duplicate the town or house, and clear a part of each copy."
        )
    if frames is None:
        frames = ceil(min(cell_count * _SECONDS_A_CELL, _MOST_SECONDS) * _frame_rate())
    frames = round(arguments.in_range(frames, "number of frames", 1, MAX_FRAMES))
    start = round(arguments.in_range(start, "start frame", 0, MAX_FRAMES))
    return Pace(start, frames, min(cell_count, frames, MAX_STEPS))


def require_faces_in_limit(faces: int, limit: int) -> None:
    if faces > limit:
        raise StonewrightError(
            f"The time-lapse would pass the limit of {limit:,} faces. Give it fewer frames "
            f"than {MAX_STEPS}, fewer cells or fewer details."
        )


def record(display: Display, rewound: Iterator[Any], centers: Floats) -> Steps[Mesh]:
    """Every face of every state, from the last to the empty one, after a point for each step."""
    growth, steps = display.growth(), len(centers)
    for done, state in enumerate(rewound):
        start, end = (_REWINDING * part / (steps + 1) for part in (done, done + 1))
        yield from between(start, end, growth.rewind(state, steps - done if done else NEVER))
        yield end
    return (yield from between(_REWINDING, 1, joined(_batches(display, growth, centers))))


def write(mesh: bpy.types.Mesh, model: Mesh, display: Display) -> None:
    scenery = [material for _, material in display.scenery()]
    write_model(mesh, model, [*display.all_materials(), *scenery])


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


def _batches(display: Display, growth: Growth, centers: Floats) -> Batches:
    faces = 0
    for number, (share, batch) in enumerate(growth.batches()):
        if not number:
            yield 0, _loose_points(centers, like=batch)
        faces += len(batch.sizes)
        require_faces_in_limit(faces, MAX_FACES)
        yield share, batch
    for slot, (model, _) in enumerate(display.scenery(), len(display.all_materials())):
        slots = np.full(len(model.sizes), slot)
        yield 1, with_lifetimes(model.with_values(slots=slots), -NEVER, NEVER)


def _loose_points(points: Floats, like: Mesh) -> Mesh:
    """A mesh without faces that has another's attributes."""
    none = np.zeros(0, np.int32)
    empty = Mesh(points, none, none, like.attributes_at(EDGE=none, CORNER=none, FACE=none))
    zeros = {
        name: np.zeros((len(points), *values.shape[1:]), values.dtype)
        for name, (domain, _, values) in like.attributes.items()
        if domain == "POINT"
    }
    return empty.with_values(**zeros)


def _frame_rate() -> float:
    render = bpy.context.scene.render
    return render.fps / render.fps_base
