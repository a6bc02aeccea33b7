"""A town's walk graph as shapes to draw, and how many floors of each kind are cut off."""

from typing import NamedTuple

import numpy as np

from ...geometry.cells.table import CellKind
from ...geometry.core.arrays import Floats
from ...geometry.town.cells import keys_of
from ...geometry.town.walks import WalkGraph
from ...shaders import overlay
from ...shaders.overlay import Color, Shape, with_alpha

CALM: Color = (0.1, 0.45, 0.95, 0.8)
LOUD: Color = (1.0, 0.05, 0.15, 1.0)
MILD: Color = (1.0, 0.75, 0.1, 1.0)
NAMES = {
    CellKind.STREET: "Streets",
    CellKind.RAMPART: "Wall-walks",
    CellKind.GARDEN: "Gardens",
    CellKind.HOUSE: "Roof Terraces",
}
HIDDEN = 0.35  # the opacity of a mark behind a wall
LIFT, STREET_RADIUS, OTHER_RADIUS = 0.04, 0.3, 0.17  # in grid edges
_ANGLES = np.linspace(0, 2 * np.pi, 13)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES])


class Tally(NamedTuple):
    cut_off: int
    floors: int


class WalkShapes(NamedTuple):
    in_sight: list[Shape]  # which the scene hides
    through_walls: list[Shape]
    tallies: dict[CellKind, Tally]  # for the kinds of floor that the town has


def walk_shapes(graph: WalkGraph, edge_length: float) -> WalkShapes:
    """The shapes for a graph in a town's own space."""
    kinds, points = graph.kinds, graph.points + np.array([0, 0, LIFT * edge_length])
    is_cut_off, is_street = graph.parts > 0, kinds == CellKind.STREET
    colors = np.where(is_street[:, None], LOUD, MILD)
    _, floors = np.unique(keys_of(*graph.cells.T), return_index=True)  # Stairs have many points.
    marked = floors[is_cut_off[floors]]
    radii = np.where(is_street[marked], STREET_RADIUS, OTHER_RADIUS) * edge_length
    discs, rims = _discs(points[marked], radii)
    disc_colors = np.repeat(colors[marked], len(_CIRCLE) - 1, axis=0)
    is_apart = is_cut_off[graph.edges[:, 0]]
    main, apart = graph.edges[~is_apart], graph.edges[is_apart]
    in_sight = [
        overlay.lines(points[main], CALM, 1.5),
        overlay.lines(points[apart], colors[apart[:, 0]], 2.5),
        overlay.faces(discs, disc_colors),
        overlay.lines(rims, with_alpha(overlay.WHITE, 0.9), 1.2),
    ]
    through_walls = [
        overlay.faces(discs, disc_colors * (1, 1, 1, HIDDEN)),
        overlay.lines(rims, with_alpha(overlay.WHITE, 2 * HIDDEN), 1.0),
    ]
    cut_off, totals = (
        np.bincount(kinds[each], minlength=len(CellKind)) for each in (marked, floors)
    )
    tallies = {kind: Tally(int(cut_off[kind]), int(totals[kind])) for kind in NAMES if totals[kind]}
    return WalkShapes(in_sight, through_walls, tallies)


def _discs(middles: Floats, radii: Floats) -> tuple[Floats, Floats]:
    """The (n, 3, 3) triangles of level discs, and the (n, 2, 3) segments of their rims."""
    rims = middles[:, None] + radii[:, None, None] * _CIRCLE
    hubs = np.broadcast_to(middles[:, None], rims[:, 1:].shape)
    triangles = np.stack([hubs, rims[:, :-1], rims[:, 1:]], axis=2).reshape(-1, 3, 3)
    return triangles, triangles[:, 1:]
