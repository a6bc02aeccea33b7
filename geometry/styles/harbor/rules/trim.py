"""Which trim each prism gets, where its case has that trim at all."""

import numpy as np

from ....core.arrays import Bools, Ints
from ....core.hashing import hash01
from ....town.placement import PlacementContext
from ..trims import TRIMS

_BANDED_COLORS = 0.4  # of the wall colors, whose houses have a band over the ground floor


def wanted_trims(spots: PlacementContext, triangle: Ints, layer: Ints) -> Bools:
    """A (prisms, TRIMS) table."""
    site = spots.site
    vertices, lower = site.grid.triangles[triangle].T, layer
    flat = site.flat[vertices, lower].any(axis=0)
    colors = [site.colors[vertices, lower + side] for side in (0, 1)]
    banded = (hash01(site.style.seed, "cornice", colors[0]) < _BANDED_COLORS) & (layer == 1)
    cornices = (colors[0] != colors[1]) | banded | (layer == 0)

    wanted = {
        "eaves": ~flat,
        "flashing": ~flat,
        "coping": flat,
        "railing": flat & ~spots.gateways[triangle, layer],
        "plinth": flat,
        "arch": True,
        "corbels": True,
    }
    beaches = site.wet[vertices].any(axis=0) & site.obeys("BEACHES")
    for index in range(3):
        wanted[f"cornice {index}"] = cornices[index]
        wanted[f"roof strip {index}"] = ~flat & (colors[0][index - 1] != colors[0][index - 2])
    for side, layer_colors in enumerate(colors):
        # A wall with a seam has two filled corners, and the empty one sorts first.
        in_order = np.sort(layer_colors, axis=0)
        wanted[f"wall strip {side}"] = (in_order[1] != in_order[2]) & (layer + side > 0)

    table = np.empty((len(layer), len(TRIMS)), bool)
    for column, name in enumerate(TRIMS):
        table[:, column] = beaches if name == "shore" else wanted[name] & site.obeys("TRIM")
    return table
