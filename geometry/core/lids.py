"""A part of a solid, closed so that a Boolean can work on it alone, and put back afterward.

Its lid rises from the rim to above everything. So it keeps clear of whatever lies under the rim or
well inside it in plan, and there the part is solid just where the whole is.
"""

import numpy as np

from . import triangles as tri
from .arrays import Bools, Ints
from .mesh import Mesh
from .solids import split_pinched_vertices

NEW, LID = -1, -2  # the source of a point that a Boolean has made, and of a lid's

_LEAN = np.array([0.4, 0.3])  # in units, so that the lid over an upright edge has some area


def lidded(solid: Mesh, chosen: Bools, unit: float) -> tuple[Mesh, Ints]:
    """The chosen triangles with their lids, and the source of each point in the solid."""
    sources, triangles = split_pinched_vertices(solid.triangles[chosen])
    a, b = tri.boundary(triangles).T
    count, top = len(sources), solid.points[:, 2].max() + unit
    raised = np.full(count, LID)
    raised[a] = count + np.arange(len(a))
    tops = np.column_stack([solid.points[sources[a], :2] + _LEAN * unit, np.full(len(a), top)])
    _, firsts, rims = np.unique(
        tri.components(count, a, b)[a], return_index=True, return_inverse=True
    )
    apexes = count + len(a) + rims
    lids = [(b, a, raised[a]), (b, raised[a], raised[b]), (raised[b], raised[a], apexes)]
    points = np.vstack([solid.points[sources], tops, tops[firsts] + (0, 0, unit)])
    part = Mesh.of_triangles(points, np.vstack([triangles, *map(np.column_stack, lids)]))
    return part, np.pad(sources, (0, len(points) - count), constant_values=LID)


def put_back(solid: Mesh, chosen: Bools, part: Mesh, sources: Ints) -> Mesh:
    """The solid with a changed part in place of the chosen triangles. Points may go unused."""
    triangles = part.triangles[tri.all_three(sources[part.triangles] != LID)]
    numbers = np.where(sources < 0, len(solid.points) + np.arange(len(sources)), sources)
    points = np.vstack([solid.points, part.points])
    return Mesh.of_triangles(points, np.vstack([solid.triangles[~chosen], numbers[triangles]]))
