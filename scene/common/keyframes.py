"""The one keyframe writer: `write_keys` takes whole tables, and `Keys` one frame at a time."""

from collections import defaultdict
from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ...geometry.core.arrays import Floats

TRANSFORM_PATHS = ("location", "rotation_quaternion", "scale")  # as `Matrix.decompose` gives them
TOLERANCE = 1e-6  # Values that differ by less need no key.
CONSTANT, LINEAR = 0, 1  # as Blender numbers a key's interpolation


def assign_new_action(owner: Any, name: str) -> bpy.types.Action:
    action = owner.animation_data_create().action = bpy.data.actions.new(name)
    return action


def curve_of(owner: Any, path: str, index: int) -> bpy.types.FCurve:
    """The curve for one channel of a property in the owner's action, made if there is none."""
    return owner.animation_data.action.fcurve_ensure_for_datablock(owner, path, index=index)


def curves_of(action: Any) -> list[Any]:
    """The curves of an action's first slot."""
    strips = [strip for layer in action.layers for strip in layer.strips]
    return [curve for strip in strips for bag in strip.channelbags[:1] for curve in bag.fcurves]


def write_curve(curve: Any, frames: ArrayLike, values: ArrayLike, holds: ArrayLike = False) -> None:
    """Replace a curve's keys by (n,) values. A key is linear, or constant where `holds` is true."""
    places = np.column_stack([frames, values]).astype(np.float32)
    interpolations = np.where(np.broadcast_to(holds, len(places)), CONSTANT, LINEAR)
    keys = curve.keyframe_points
    keys.clear()
    keys.add(len(places))
    keys.foreach_set("co", places.ravel())
    keys.foreach_set("interpolation", interpolations.astype(np.int32))
    curve.update()


def write_keys(
    owner: Any, path: str, frames: ArrayLike, values: Floats, holds: ArrayLike = False
) -> list[bpy.types.FCurve]:
    """Key (frames, channels) values in the owner's action. Gives each channel's curve."""
    curves = [curve_of(owner, path, index) for index in range(values.shape[1])]
    for curve, channel in zip(curves, values.T, strict=True):
        write_curve(curve, frames, channel, holds)
    return curves


class Keys:
    """Collects values frame by frame, and writes an action with no more keys than it needs."""

    def __init__(self) -> None:
        # For each path, rows of the frame, whether it jumps, and a value for each channel.
        self._rows: dict[str, list[tuple[float, ...]]] = defaultdict(list)

    def add(self, frame: float, path: str, values: Any, *, jumps: bool = False) -> None:
        """Add a key, in place of any on its frame. With `jumps`, the one before holds till then."""
        rows = self._rows[path]
        if rows and rows[-1][0] == frame:
            jumps |= bool(rows.pop()[1])
        if rows and path.endswith("quaternion") and np.dot(rows[-1][2:], values) < 0:
            values = [-value for value in values]
        rows.append((frame, jumps, *values))

    def add_matrix(
        self, frame: float, matrix: Any, prefix: str = "", *, jumps: bool = False
    ) -> None:
        """Add the transform of an object or a bone that is turned by a quaternion."""
        for path, values in zip(TRANSFORM_PATHS, matrix.decompose(), strict=True):
            self.add(frame, prefix + path, values, jumps=jumps)

    def write(self, owner: Any, name: str, *, assign: bool = True) -> Any:
        """Gives the new action, which the owner plays if `assign` is true."""
        action = assign_new_action(owner, name)
        for path, rows in self._rows.items():
            table = np.array(rows, np.float32)
            frames, jumps = table[:, 0], table[:, 1] > 0
            for index, values in enumerate(table[:, 2:].T):
                changes = np.abs(np.diff(values)) > TOLERANCE
                needed = np.append(True, changes) | np.append(changes & ~jumps[1:], True)
                holds = np.append(jumps[needed][1:], True)
                write_curve(curve_of(owner, path, index), frames[needed], values[needed], holds)
        if not assign:
            owner.animation_data.action = None
        return action
