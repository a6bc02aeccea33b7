"""Deciding what to build on a site, without making any geometry yet.

A plan is small, so it is cheap to make one for everything near an edit and to build only the
chunks whose part of it has changed.
"""

from typing import NamedTuple

import numpy as np

from ..core import palette
from ..core.arrays import Bools, Floats, Ints
from ..styles.harbor.props import HOLES
from ..styles.harbor.rules.openings import place_openings
from ..styles.harbor.rules.rooftops import place_rooftops
from ..styles.harbor.rules.stilts import place_stilts
from ..styles.harbor.rules.streets import place_streets
from ..styles.harbor.rules.trim import wanted_trims
from ..styles.harbor.rules.waterside import place_waterside
from .cases import CASES
from .compiled_kit import NONE, CompiledTownKit
from .placement import PlacementContext
from .site import Site

_HAS_SURFACE = np.array([case.has_surface for case in CASES])
_BRIGHT_CLOTHS = 8  # the last two wall colors are too pale for awnings and boats
_PROP_RULES = (
    ("OPENINGS", place_openings),
    ("STILTS", place_stilts),
    ("LIFE", place_rooftops),
    ("LIFE", place_streets),
    ("LIFE", place_waterside),
)


class Prisms(NamedTuple):
    vertices: Ints  # (p, 3), in the whole grid; the first owns the prism
    layer: Ints
    pieces: Ints  # (p, 1 + trims): the module and each trim, or NONE
    controls: Floats  # (p, 2, PLAN_CONTROLS)
    lifts: Floats  # (p, LIFT_CONTROLS)
    paints: Ints  # (p, 9), as the catalogue numbers them
    holes: Floats  # (p, 2 layers, 2): the half width and the depth of the cut for a window


class Props(NamedTuple):
    vertex: Ints  # in the whole grid
    layer: Ints
    kind: Ints  # into PROP_NAMES
    model: Ints  # on the catalogue's shelf
    placements: Floats  # (n, PLACEMENT_WIDTH)
    paints: Ints  # (n, 4), for PROP_TINTS


class Plan(NamedTuple):
    prisms: Prisms
    props: Props

    def take(self, prisms: Ints, props: Ints) -> "Plan":
        return Plan(
            Prisms._make(column[prisms] for column in self.prisms),
            Props._make(column[props] for column in self.props),
        )


def make_plan(site: Site, owned: Bools, catalogue: CompiledTownKit, *, details: bool) -> Plan:
    """What belongs to the owned vertices of a site."""
    corners = site.grid.triangles.T
    columns = site.filled[:, :-1] + 2 * site.filled[:, 1:].astype(np.int16)
    cases = columns[corners[0]] + 4 * columns[corners[1]] + 16 * columns[corners[2]]
    cases[:, 0] += len(CASES) // 2
    triangle, layer = np.nonzero(_HAS_SURFACE[cases])
    cases = cases[triangle, layer]
    draws = site.hash01("module", site.grid.triangles[triangle], layer[:, None]).sum(axis=1) % 1
    modules = catalogue.module_choices.pick(cases, draws)

    spots = PlacementContext(site)
    for side in (0, 1):
        solid = catalogue.panels[modules, side, 0] == NONE
        spots.cuttable[triangle[solid], layer[solid] + side] = False
    for rule, place in _PROP_RULES:
        if details and site.obeys(rule):
            place(spots)

    mine = owned[corners[0, triangle]]
    triangle, layer = triangle[mine], layer[mine]
    trims = np.where(
        wanted_trims(spots, triangle, layer) & details, catalogue.trims[cases[mine]], NONE
    )
    prisms = _prisms(spots, triangle, layer, np.column_stack([modules[mine], trims]))
    return Plan(prisms, _props(spots, owned, catalogue))


def _prisms(spots: PlacementContext, triangle: Ints, layer: Ints, pieces: Ints) -> Prisms:
    site = spots.site
    vertices, lower = site.grid.triangles[triangle], layer[:, None]
    walls = site.wall_paints[vertices, lower], site.wall_paints[vertices, lower + 1]
    below, above = (HOLES[spots.windows[triangle, layer + side]] for side in (0, 1))
    return Prisms(
        vertices=site.grid.ids[vertices],
        layer=layer,
        pieces=pieces,
        controls=spots.footprints.controls(triangle, layer),
        lifts=spots.roofs.controls(triangle, layer),
        paints=np.hstack([*walls, site.top_paints[vertices, lower]]),
        # The lower layer's window reaches up into the prism, and the upper layer's down.
        holes=np.stack([below[:, [0, 2]], above[:, :2] * (1, -1)], axis=1),
    )


def _props(spots: PlacementContext, owned: Bools, catalogue: CompiledTownKit) -> Props:
    site, placed = spots.site, spots.placements()
    mine = owned[placed.vertex]
    kind, vertex, layer = placed.kind[mine], placed.vertex[mine], placed.layer[mine]
    placements = placed.numbers[mine]
    taste = site.hash01("taste", vertex)
    paints = (
        site.wall_paints[vertex, layer],
        site.top_paints[vertex, layer],
        palette.hue_of(palette.ACCENT, taste * palette.ACCENT_COLORS),
        palette.hue_of(palette.CLOTH, taste * 97 % 1 * _BRIGHT_CLOTHS),
    )
    model = catalogue.prop_choices.pick(kind, site.hash01("variant", vertex, layer))
    return Props(site.grid.ids[vertex], layer, kind, model, placements, np.stack(paints, axis=1))
