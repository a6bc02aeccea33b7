"""Models that carry further attributes, as the chunks of a building do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .arrays import Bools, owners
from .mesh import Model

REST = "rest"  # of a bent mesh's points: where they were before bending, in cells
NORMALS = "custom_normal"  # of corners; Blender shades with an attribute of this name


@dataclass(frozen=True, eq=False)
class Surface:
    model: Model
    on_points: dict[str, np.ndarray] = field(default_factory=dict)
    on_corners: dict[str, np.ndarray] = field(default_factory=dict)
    on_faces: dict[str, np.ndarray] = field(default_factory=dict)

    @staticmethod
    def join(surfaces: Sequence[Surface]) -> Surface:
        def joined(groups: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
            return {name: np.concatenate([group[name] for group in groups]) for name in groups[0]}

        return Surface(
            Model.join([surface.model for surface in surfaces]),
            joined([surface.on_points for surface in surfaces]),
            joined([surface.on_corners for surface in surfaces]),
            joined([surface.on_faces for surface in surfaces]),
        )

    def only(self, faces: Bools) -> Surface:
        model = self.model
        corners = faces[owners(model.sizes)]
        points, renumbered = np.unique(model.corners[corners], return_inverse=True)
        by_face: tuple[np.ndarray, ...] = (
            model.sizes,
            model.slots,
            model.smooth,
            model.grassy,
            model.tints,
        )
        return Surface(
            Model(
                model.points[points], renumbered, model.uvs[corners], *(a[faces] for a in by_face)
            ),
            {name: values[points] for name, values in self.on_points.items()},
            {name: values[corners] for name, values in self.on_corners.items()},
            {name: values[faces] for name, values in self.on_faces.items()},
        )
