"""The notes that tell the user where a grid does not follow its outline."""

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.plane import Points, describe, extent, ring_area
from .neighbors import PointIndex
from .quality import boundary_edges
from .shore import Shore

# Shore further than this many edge lengths from the grid's boundary has been lost.
TOLERANCE = 0.9
# A ring smaller than this may have slipped between the lines that find the shore.
SPECK_SIZE = 1.0


def describe_losses(
    shore: Shore, points: Points, triangles: Ints, outer: Bools, *, is_added: bool = False
) -> tuple[str, ...]:
    """The notes on a grid. An outline that `is_added` to another grid may run over its land."""
    start, end = boundary_edges(triangles, outer)
    boundary = PointIndex(np.r_[points[start], (points[start] + points[end]) / 2], TOLERANCE)
    specks = [ring for ring in shore.land.rings if extent(ring) < SPECK_SIZE]
    places = np.r_[shore.points, [ring[0] for ring in specks]]
    kind = np.r_[np.zeros(len(shore.points)), [np.sign(ring_area(ring)) for ring in specks]]
    lost = ~boundary.has_within(places, TOLERANCE)
    if not lost.any():
        return ()
    places, kind = shore.land.to_world(local := places[lost]), kind[lost]
    covered = PointIndex(points[triangles].mean(axis=1), TOLERANCE).has_within(local, TOLERANCE)
    losses = {
        "Parts too thin or small for the edge length were left out": places[~covered & (kind >= 0)],
        "Gaps and holes too narrow for the edge length were filled": places[covered & (kind <= 0)],
    }
    advice = "Draw them wider." if is_added else "Use a shorter edge length to keep them."
    return tuple(
        f"{what}, such as near {describe(where[len(where) // 2])}. {advice}"
        for what, where in list(losses.items())[: 1 if is_added else 2]
        if len(where)
    )
