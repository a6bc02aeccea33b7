"""The node groups that send rings through a building: while it is built, and in a time-lapse."""

from math import pi
from typing import Any

from ..geometry.cells.lifetimes import BIRTH, DEATH
from .nodes import Socket, Tree, shared_geometry_group

RINGS = 4  # that can overlap
SECONDS = 0.9
REACH = 4.5  # cells that a ring travels before it is gone
WIDTH = 1.1  # cells from a ring's crest to its edge
_HEIGHT = 0.24  # cells


def live_group() -> Any:
    """The group for live edits. It takes the cell size, and each ring's center and age, 0..1."""
    inputs = {"Cell Size": "Float"}
    for ring in range(RINGS):
        inputs |= {f"Center {ring}": "Vector", f"Age {ring}": "Float"}

    def build(tree: Tree, mesh: Socket, size: Socket, *rings: Socket) -> Socket:
        # A new modifier has a size of 0, and leaves its mesh alone until it is given one.
        safe = tree.math("MAXIMUM", size, 1e-6)
        return _rippled(tree, mesh, safe, list(zip(rings[::2], rings[1::2], strict=True)))

    return shared_geometry_group("Stonewright Ripple", inputs, build)


def timelapse_group() -> Any:
    """The group that shows the faces whose steps have come. Point i is step i's center."""
    timing = ("Start Frame", "Frames per Step", "Ripple Frames")
    names = (*timing, "Ripple Strength", "Cell Size", "Steps")

    def build(tree: Tree, mesh: Socket, *inputs: Socket) -> Socket:
        start, pace, span, strength, size, steps = inputs
        time = (tree.add("GeometryNodeInputSceneTime")["Frame"] - start) / pace
        step = tree.math("MINIMUM", tree.math("FLOOR", time + 1e-4), steps - 1)
        birth, death = tree.attribute(BIRTH), tree.attribute(DEATH)
        is_absent = tree.math("GREATER_THAN", birth, step)
        is_absent += tree.math("LESS_THAN", death, step + 0.5)
        kept = tree.add("GeometryNodeDeleteGeometry", {0: mesh, 1: is_absent}, domain="FACE").out
        # When steps come quickly only every so many starts a ring, so that each can run its course.
        stride = tree.math("CEIL", span / pace / RINGS)
        rings = []
        for ring in range(RINGS):
            cause = (tree.math("FLOOR", step / stride) - ring) * stride
            position = tree.add("GeometryNodeInputPosition").out
            sample = {"Geometry": mesh, "Value": position, "Index": cause}
            center = tree.add("GeometryNodeSampleIndex", sample, data_type="FLOAT_VECTOR").out
            rings.append((center, (time - cause) * pace / span + tree.math("LESS_THAN", cause, 0)))
        return _rippled(tree, kept, size, rings, strength)

    return shared_geometry_group("Stonewright Time-lapse", dict.fromkeys(names, "Float"), build)


def _rippled(
    tree: Tree, mesh: Socket, size: Socket, rings: list[tuple[Socket, Socket]], strength: Any = 1.0
) -> Socket:
    position = tree.add("GeometryNodeInputPosition").out
    pushes = []
    for center, age in rings:
        away = (position - center) / size
        past_crest = tree.math("ABSOLUTE", tree.math("LENGTH", away) - age * REACH) / WIDTH
        crest = tree.math("COSINE", tree.math("MINIMUM", past_crest, 1) * pi) + 1
        fade = tree.math("MAXIMUM", 1 - age, 0) * tree.math("GREATER_THAN", age, -1e-3)
        # Not normalised, so that the push dies away at the center instead of tearing it.
        outward = away / tree.math("MAXIMUM", tree.math("LENGTH", away), 1)
        pushes.append(outward * (crest * (fade * size * (_HEIGHT / 2))))
    # What stands on the ground or the water stays there.
    grounded = tree.vector(1, 1, tree.smoothstep(position.xyz()[2] / size, 0, 0.7))
    offset = sum(pushes[1:], pushes[0]) * grounded * strength
    return tree.add("GeometryNodeSetPosition", Geometry=mesh, Offset=offset).out
