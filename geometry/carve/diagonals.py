"""Takes the diagonals of flat faces out of a cut, so that it leaves no vertex on them.

Otherwise each blow would split the triangles of the last, and slivers would pile up.
"""

from typing import NamedTuple

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Bools, Ints
from .outlines import HalfEdges
from .region import LID
from .section import Section
from .solid import Solid


class Dissolved(NamedTuple):
    edges: HalfEdges  # those that are left
    successors: Ints
    groups: Ints  # per owner: the first of the owners that it is one polygon with


def on_diagonals(solid: Solid, section: Section) -> Bools:
    """Whether each crossing's node lies on a diagonal, of the solid or of the brush."""
    crossings, region = section.crossings, section.region
    a, b = crossings.first_rows, crossings.last_rows
    of_brush, facets = crossings.of_brush[a], section.brush.facets
    is_pair = np.bincount(crossings.nodes) == 2
    found = is_pair & of_brush & (facets[crossings.brush[a]] == facets[crossings.brush[b]])

    nodes = (is_pair & ~of_brush).nonzero()[0]
    rows = np.array([a[nodes], b[nodes]])
    triangles = crossings.target[rows]
    is_real = ((region.ids[triangles] != LID) & region.bounding[triangles]).all(axis=0)
    nodes, rows, triangles = nodes[is_real], rows[:, is_real], triangles[:, is_real]
    sides = crossings.side[rows]
    ids = region.ids[triangles]
    chosen = (
        solid.in_one_facet(ids, sides) if solid.in_one_facet else np.equal(*solid.faces_of(ids))
    )
    if chosen.any():
        pairs = region.triangles[triangles[:, chosen]]
        apexes = pairs[1, np.arange(pairs.shape[1]), tri.PREVIOUS[sides[1, chosen]]]
        first, second = tri.gather(region.points, pairs)
        found[nodes[chosen]] = tri.are_coplanar(first, second, region.points[apexes], region.nudge)
    return found


def dissolve(edges: HalfEdges, successors: Ints, needless: Bools, count: int) -> Dissolved | None:
    """Join `count` owners across the sides with `needless` nodes; None if the sides disagree."""
    at_start, is_side = needless[edges.starts], edges.sides >= 0
    sides = 3 * edges.owners + edges.sides
    is_diagonal = np.zeros(3 * count, bool)
    is_diagonal[sides[is_side & (at_start | needless[edges.ends])]] = True
    inner = (is_side & is_diagonal[sides]).nonzero()[0]
    starts, ends = edges.starts[inner], edges.ends[inner]
    forth, back = tri.pair_keys(starts, ends), tri.pair_keys(ends, starts)
    by_forth, by_back = forth.argsort(), back.argsort()
    if (forth[by_forth] != back[by_back]).any():
        return None
    inner, twins = inner[by_forth], inner[by_back]

    kept = ~at_start
    kept[inner] = False
    jumps = np.where(kept, np.arange(len(kept)), successors)
    jumps[inner] = successors[twins]
    for _ in range(len(kept).bit_length()):
        if kept[jumps[successors[kept]]].all():
            break
        jumps = jumps[jumps]
    else:
        return None
    groups = tri.components(count, edges.owners[inner], edges.owners[twins])
    left = HalfEdges(*(column.compress(kept, axis=0) for column in edges))
    return Dissolved(left, (kept.cumsum() - 1)[jumps[successors[kept]]], groups)
