"""Which trim each prism gets, where its case has that trim at all."""

import numpy as np
from numpy.typing import ArrayLike

from ....core.arrays import Bools, Ints
from ....core.hashing import hash01
from ....town.tables import above
from ..site import Context, HarborSite

_BANDED_COLORS = 0.4  # of the wall colors, whose houses have a band over the ground floor


def choose_trims(context: Context, triangle: Ints, layer: Ints) -> dict[str, ArrayLike]:
    site = context.site
    vertices = site.grid.triangles.T.take(triangle, axis=1)
    lower = vertices * len(site.layers) + layer
    flat = site.flat.take(lower).any(axis=0)
    railed, pitched = site.railed.take(lower).any(axis=0), ~flat
    plaster = np.where(site.house, site.colors, -1)
    colors = [plaster.take(lower), plaster.take(lower + 1)]
    on_ground = (colors[0] >= 0) & ~site.house.take(lower - 1)
    banded = on_ground & (hash01(site.options.seed, "cornice", colors[0]) < _BANDED_COLORS)
    cornices = (colors[0] != colors[1]) | banded
    by_a_roof = site.pitched.take(lower).any(axis=0)

    wanted: dict[str, ArrayLike] = {
        "eaves": pitched,
        "flashing": pitched,
        "coping": railed | flat & by_a_roof,
        "railing": railed & ~by_a_roof & ~site.railing_gaps[triangle, layer],
        "stone eaves": False,
        "string course": False,
        "plinth": flat,
        "arch": True,
        "corbels": True,
    }
    for index in range(3):
        wanted[f"cornice {index}"] = cornices[index]
        wanted[f"roof strip {index}"] = pitched & (colors[0][index - 1] != colors[0][index - 2])
    for side, layer_colors in enumerate(colors):
        # A wall with a seam has two filled corners, of which only one has the highest color.
        highest = (layer_colors == layer_colors.max(axis=0)).sum(axis=0, dtype=np.int8)
        is_seam = highest == 1
        for wall, storey in context.cuts:  # It would cross a placed door or window.
            is_seam &= (triangle != wall) | (layer + side != storey)
        wanted[f"wall strip {side}"] = is_seam
    if not site.is_plain:
        wanted |= _on_stone(site, lower, wanted)

    is_gap = site.road_gaps[triangle] | site.bridge_gaps[triangle, layer]
    wanted["coping"] = np.asarray(wanted["coping"]) & ~is_gap
    wanted["corbels"] = np.asarray(wanted["corbels"]) & ~site.in_river[vertices].any(axis=0)
    if not site.obeys("TRIM"):
        wanted = dict.fromkeys(wanted, False)
    is_shore = site.wet[vertices].any(axis=0) & ~site.in_river[vertices].any(axis=0)
    return wanted | {"shore": is_shore & site.obeys("BEACHES")}


def _on_stone(site: HarborSite, lower: Ints, wanted: dict[str, ArrayLike]) -> dict[str, ArrayLike]:
    """Halls and ramparts have stone trim in place of a house's, and rock has none."""

    def has(table: Bools, layers_up: int = 0) -> Bools:
        return np.logical_or.reduce(table.take(lower + layers_up))

    slate = has(site.hall & site.open) & ~has(site.house & site.open)
    masonry = site.filled & ~site.rock
    eaves = np.asarray(wanted["eaves"])
    # Over a rampart's lowest storey, and between those of a belfry.
    banded = site.rampart & ~site.round_tower & ~above(site.rampart, -1)
    banded |= site.hall & (site.neighbors == 0) | site.street & above(site.rampart | site.hall)
    return {
        "eaves": eaves & ~slate,
        "stone eaves": eaves & slate,
        "flashing": eaves & ~slate,
        "coping": has(site.railed) | ~eaves & has(site.pitched) & ~slate,
        "string course": has(banded & site.covered) & ~has(site.house, 1) & ~has(site.rock, 1),
        "plinth": (~eaves | slate)
        & has(masonry & ~site.round_tower, 1)
        & ~has(site.rock & site.open),
        "arch": has(masonry, 1),
        "corbels": has(masonry & site.covered),
    }
