"""Writing triangles as a binary STL."""

from pathlib import Path

import numpy as np

from ...geometry.core.arrays import normalized
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from ...geometry.core.triangles import normals_of

_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
_TRIANGLES_AT_ONCE = 200_000


def write_stl(whole: Mesh, path: Path) -> Steps[None]:
    with path.open("wb") as file:
        file.write(b"Stonewright".ljust(80) + len(whole.sizes).to_bytes(4, "little"))
        for first in range(0, len(whole.sizes), _TRIANGLES_AT_ONCE):
            triangles = whole.triangles[first : first + _TRIANGLES_AT_ONCE]
            corners = whole.points[triangles].astype(float)
            rows = np.zeros(len(corners), _TRIANGLE)
            rows["normal"], rows["corners"] = normalized(normals_of(corners)), corners
            file.write(rows.tobytes())
            yield first / len(whole.sizes)
