"""Rings that run through a building while it is edited.

They are modifiers on the chunks near an edit. Renders leave them out, and no mesh is written.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...shaders.ripple_nodes import REACH, RINGS, WIDTH, live_group
from ..common.chunks import Chunks
from ..common.compat import set_inputs
from .api import Building

MODIFIER = "Stonewright Ripple"
# A new modifier makes Blender go over every object, which in a larger building delays each click.
MOST_CHUNKS = 600


class Ring(NamedTuple):
    center: Floats  # in the building's own space
    age: float  # from 0 to 1


def show(building: Building, rings: Sequence[Ring]) -> None:
    """Displace a building by its latest rings."""
    rings, size = rings[-RINGS:], building.cell_size
    inputs: dict[str, Any] = {"Cell Size": size} | {f"Age {slot}": 1.0 for slot in range(RINGS)}
    for slot, (center, age) in enumerate(rings):
        inputs |= {f"Center {slot}": center.tolist(), f"Age {slot}": age}
    chunks = Chunks(building.object)
    numbers, boxes = chunks.boxes()
    if len(numbers) > MOST_CHUNKS:
        return
    parts = {key: chunks.part(key) for key in chunks}
    centers = np.array([ring.center for ring in rings])[:, None]
    gaps = np.linalg.norm(np.clip(centers, boxes[:, 0], boxes[:, 1]) - centers, axis=2) / size
    fronts = np.array([[ring.age * REACH + WIDTH] for ring in rings])
    is_near, is_reached = (gaps < REACH + WIDTH).any(axis=0), (gaps < fronts).any(axis=0)
    for number, near, reached in zip(numbers, is_near, is_reached, strict=True):
        if not (chunk := parts.get(str(number))):
            continue
        modifier = chunk.modifiers.get(MODIFIER)
        # All at the start, since each new modifier makes Blender rebuild its dependency graph.
        if modifier is None and near:
            modifier = chunk.modifiers.new(MODIFIER, "NODES")
            modifier.node_group, modifier.show_render = live_group(), False
        if modifier and reached:
            set_inputs(modifier, inputs)
        elif modifier and not near:
            chunk.modifiers.remove(modifier)


def remove_all() -> None:
    """Take the rings off every chunk in the file, with those that undo or a copy brought along."""
    for obj in bpy.data.objects:
        modifier = obj.modifiers.get(MODIFIER)
        if modifier and obj.is_editable:
            obj.modifiers.remove(modifier)
