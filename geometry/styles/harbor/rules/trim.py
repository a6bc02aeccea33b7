"""Which trim each prism gets, where its case has that trim at all."""

import numpy as np
from numpy.typing import ArrayLike

from ....core.arrays import Ints
from ....core.hashing import hash01
from ..site import Context

_BANDED_COLORS = 0.4  # of the wall colors, whose houses have a band over the ground floor


def choose_trims(context: Context, triangle: Ints, layer: Ints) -> dict[str, ArrayLike]:
    site = context.site
    vertices, lower = site.grid.triangles[triangle].T, layer
    flat = site.flat[vertices, lower].any(axis=0)
    colors = [site.colors[vertices, lower + side] for side in (0, 1)]
    banded = (hash01(site.options.seed, "cornice", colors[0]) < _BANDED_COLORS) & (layer == 1)
    cornices = (colors[0] != colors[1]) | banded | (layer == 0)

    wanted: dict[str, ArrayLike] = {
        "eaves": ~flat,
        "flashing": ~flat,
        "coping": flat,
        "railing": flat & ~site.railing_gaps[triangle, layer],
        "plinth": flat,
        "arch": True,
        "corbels": True,
    }
    for index in range(3):
        wanted[f"cornice {index}"] = cornices[index]
        wanted[f"roof strip {index}"] = ~flat & (colors[0][index - 1] != colors[0][index - 2])
    for side, layer_colors in enumerate(colors):
        # A wall with a seam has two filled corners, and the empty one sorts first.
        in_order = np.sort(layer_colors, axis=0)
        wanted[f"wall strip {side}"] = (in_order[1] != in_order[2]) & (layer + side > 0)

    if not site.obeys("TRIM"):
        wanted = dict.fromkeys(wanted, False)
    return wanted | {"shore": site.wet[vertices].any(axis=0) & site.obeys("BEACHES")}
