"""Deciding what to build on a site, without making any geometry.

A plan is small, so it is cheap to make one for everything near an edit and to build only the
chunks whose part of it has changed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..cells.table import NO_KIND
from ..core.arrays import Bools, Floats, Ints
from .cases import CASES
from .choices import Mount
from .compiled_kit import NONE, CompiledTownKit
from .cuts import CUT_WIDTH, MOST_CUTS
from .ids import IdParts
from .overrides import overridden
from .placement import PlacedProps, PlacementContext
from .site import Site
from .tables import above, true_places

_HAS_SURFACE = np.array([case.has_surface for case in CASES])


class Prisms(NamedTuple):
    """A row for each prism that shows anything."""

    vertices: Ints  # (p, 3), in the whole grid; the first owns the prism
    layer: Ints  # the lower of its two
    pieces: Ints  # (p, 1 + trims): the module and each trim in the kit's library, or NONE
    controls: Floats  # (p, 2, PLAN_CONTROLS)
    lifts: Floats  # (p, LIFT_CONTROLS)
    paints: Ints  # (p, 12), in the order that `compiled_kit` gives
    holes: Floats  # (p, 2 layers, 2): the half width and the depth of the cut for a window
    cuts: Floats  # (p, 2 layers, MOST_CUTS, CUT_WIDTH), for the artist's doors and windows


class Props(NamedTuple):
    """A row for each prop."""

    role: Ints
    vertex: Ints  # in the whole grid
    layer: Ints
    side: Ints  # a slot round the vertex, or MIDDLE
    prop: Ints  # its number in the style's `PropTable`; for a user's object, one past the last
    model: Ints  # its variant in the kit's library
    placements: Floats  # (n, PLACEMENT_WIDTH)
    paints: Ints  # (n, 4), for `palette.TINTS`

    @property
    def ids(self) -> Ints:
        """Each prop's id, which depends only on its cell, its side and its role."""
        return IdParts(self.vertex, self.layer, self.side, self.role).id


class Plan(NamedTuple):
    prisms: Prisms
    props: Props

    @staticmethod
    def join(plans: Sequence["Plan"]) -> "Plan":
        return Plan(
            Prisms._make(map(np.concatenate, zip(*(plan.prisms for plan in plans), strict=True))),
            Props._make(map(np.concatenate, zip(*(plan.props for plan in plans), strict=True))),
        )

    def take(self, prisms: Ints, props: Ints) -> "Plan":
        return Plan(
            Prisms._make(column[prisms] for column in self.prisms),
            Props._make(column[props] for column in self.props),
        )


class RuledSite(NamedTuple):
    """A site after the rules, with a row for each prism that shows anything."""

    context: PlacementContext[Any]
    triangle: Ints
    layer: Ints
    cases: Ints
    modules: Ints


def apply_rules(site: Site, kit: CompiledTownKit, *, details: bool = True) -> RuledSite:
    style, corners = kit.style, site.grid.triangles.T
    columns = (site.filled + 2 * above(site.filled).view(np.uint8)).take(corners, axis=0)
    cases = columns[0] + 4 * columns[1] + 16 * columns[2]
    cases[:, 0] += len(CASES) // 2
    triangle, layer = true_places(_HAS_SURFACE.take(cases))
    modules = cases = cases[triangle, layer].astype(np.int64)
    if kit.module_choices.has_variants:
        draws = site.hash01("module", corners.take(triangle, axis=1), layer).sum(axis=0) % 1
        modules = kit.module_choices.pick(cases, draws)

    context = PlacementContext(site, style.measures, style.props)
    for side in (0, 1):
        (solid,) = (kit.panels[:, side, 0] == NONE)[modules].nonzero()
        context.cuttable[triangle[solid], layer[solid] + side] = False
        if site.options.choices.details:
            own = solid[~kit.is_built_in[modules[solid]]]
            context.is_plain_wall[triangle[own], layer[own] + side] = False
    for rule in (*style.shape_rules, *(style.prop_rules if details else ())):
        if site.obeys(rule.switch):
            rule.apply(context)
    return RuledSite(context, triangle, layer, cases, modules)


def make_plan(site: Site, owned: Bools, kit: CompiledTownKit, *, details: bool) -> Plan:
    """The plan of what belongs to the owned vertices of a site."""
    context, triangle, layer, cases, modules = apply_rules(site, kit, details=details)
    props = overridden(context, owned, kit) if details else context.placed(owned)
    style = kit.style
    (mine,) = owned[site.grid.triangles[:, 0]][triangle].nonzero()
    triangle, layer = triangle[mine], layer[mine]
    wanted = np.empty((len(style.trims), len(triangle)), bool)
    chosen = style.choose_trims(context, triangle, layer) if details else {}
    for row, name in enumerate(style.trims):
        wanted[row] = chosen.get(name, details)
    trims = np.where(wanted, kit.trims.T.take(cases[mine], axis=1), NONE)
    pieces = np.vstack([modules[mine], trims]).T
    return Plan(_prisms(context, triangle, layer, pieces), _props(site, props, kit))


def _prisms(context: PlacementContext[Any], triangle: Ints, layer: Ints, pieces: Ints) -> Prisms:
    site: Site = context.site
    vertices = site.grid.triangles.T.take(triangle, axis=1)
    lower = vertices * len(site.layers) + layer
    walls = site.wall_paints.take(lower), site.wall_paints.take(lower + 1)
    tops = site.top_paints.take(lower)
    # The lower layer's window reaches up into the prism, and the upper layer's down.
    sizes, holes = context.props.holes, np.empty((len(layer), 2, 2))
    holes[:, 0] = sizes[:, [0, 2]].take(context.holes[triangle, layer], axis=0)
    holes[:, 1] = (sizes[:, :2] * (1, -1)).take(context.holes[triangle, layer + 1], axis=0)
    cuts = np.zeros((len(layer), 2, MOST_CUTS, CUT_WIDTH), np.float32)
    for (wall, storey), rows in context.cuts.items():
        for side in (0, 1):
            cuts[(triangle == wall) & (layer + side == storey), side, : len(rows)] = rows[
                :MOST_CUTS
            ]
    return Prisms(
        vertices=site.grid.ids[vertices].T,
        layer=layer,
        pieces=pieces,
        controls=context.shape.controls(triangle, layer),
        lifts=context.shape.lifts(triangle, layer),
        paints=np.concatenate([*walls, tops, _center_paints(site, lower, tops)]).T,
        holes=holes,
        cuts=cuts,
    )


def _center_paints(site: Site, lower: Ints, tops: Ints) -> Ints:
    """Where two kinds of top meet, the center is of the one that has two corners.

    Their border then runs as a wall would, under the parapet between them.
    """
    kinds = np.where(site.open, site.kinds, NO_KIND).take(lower)
    following, last = kinds.take((1, 2, 0), axis=0), kinds.take((2, 0, 1), axis=0)
    is_odd = (following == last) & (following != kinds) & (following != NO_KIND)
    centers = np.where(is_odd, tops.take((1, 2, 0), axis=0), tops)
    # Beside a wall, a floor has the center. Beside a drop, it has only its corner.
    floor = site.floor.take(lower)
    (mixed,) = (floor.any(axis=0) & ((kinds != NO_KIND) & ~floor).any(axis=0)).nonzero()
    floor, is_open = floor[:, mixed], kinds[:, mixed] != NO_KIND
    is_floor = (floor | site.covered.take(lower[:, mixed])).sum(axis=0) >= 2
    centers[:, mixed] = tops[(is_open & (floor == is_floor)).argmax(axis=0), mixed]
    return centers


def _props(site: Site, placed: PlacedProps, kit: CompiledTownKit) -> Props:
    role, prop, vertex, layer, side, placements = placed
    model = prop.copy()
    if kit.prop_choices.has_variants:
        model = kit.prop_choices.pick(prop, site.hash01("variant", vertex, layer))
    # What the artist puts on a slope may stand above all the cells near it.
    cells = np.array([vertex, np.minimum(layer, len(site.layers) - 1)])
    paints, details = site.prop_paints(*cells), site.options.choices.details
    ids = IdParts(site.grid.ids[vertex], layer, side, role).id.tolist() if details else []
    for row, choice in ((row, details[key]) for row, key in enumerate(ids) if key in details):
        model[row] = kit.model_of(prop[row], choice.variant)
        if choice.seed != site.options.seed and choice.pose.mount != Mount.STAIRS:
            paints[row] = site.with_seed(choice.seed).prop_paints(*cells[:, [row]])[0]
    return Props(role, site.grid.ids[vertex], layer, side, prop, model, placements, paints)
