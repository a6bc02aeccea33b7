"""Collects values frame by frame, and writes them as an action with no more keys than it needs."""

from collections import defaultdict
from typing import Any

import bpy
import numpy as np

CONSTANT, LINEAR = 0, 1  # as Blender numbers a key's interpolation
SAME = 1e-6


class Keys:
    def __init__(self) -> None:
        self._rows: dict[str, list[tuple[float, ...]]] = defaultdict(list)

    def add(self, frame: float, path: str, values: Any, *, jumps: bool = False) -> None:
        """With `jumps`, the value before holds until this frame. A frame's last value counts."""
        rows = self._rows[path]
        if rows and rows[-1][0] == frame:
            jumps |= bool(rows.pop()[1])
        if rows and path.endswith("quaternion") and np.dot(rows[-1][2:], values) < 0:
            values = [-value for value in values]
        rows.append((frame, jumps, *values))

    def add_matrix(
        self, frame: float, matrix: Any, prefix: str = "", *, jumps: bool = False
    ) -> None:
        """For an object or a bone that is turned by a quaternion."""
        names = ("location", "rotation_quaternion", "scale")
        for name, values in zip(names, matrix.decompose(), strict=True):
            self.add(frame, prefix + name, values, jumps=jumps)

    def write(self, owner: Any, name: str, *, assign: bool = True) -> Any:
        animation, action = owner.animation_data_create(), bpy.data.actions.new(name)
        animation.action = action
        for path, rows in self._rows.items():
            table = np.array(rows, np.float32)
            for index, values in enumerate(table[:, 2:].T):
                curve = action.fcurve_ensure_for_datablock(owner, path, index=index)
                _fill(curve, table[:, 0], values, table[:, 1] > 0)
        if not assign:
            animation.action = None
        return action


def _fill(curve: Any, frames: Any, values: Any, jumps: Any) -> None:
    changes = np.abs(np.diff(values)) > SAME
    needed = np.append(True, changes) | np.append(changes & ~jumps[1:], True)
    holds = np.append(jumps[needed][1:], True)
    points = curve.keyframe_points
    points.add(int(needed.sum()))
    points.foreach_set("co", np.column_stack([frames, values])[needed].ravel())
    points.foreach_set("interpolation", np.where(holds, CONSTANT, LINEAR).astype(np.int32))
    curve.update()
