"""Where a garden meets paving: a kerb, and lengths of hedge with gaps between them."""

import numpy as np

from ....town.facets import find_facets
from ....town.ids import PropRole
from ....town.placement import scales
from ..props.parapets import LENGTH
from ..site import Context

_LAP, _UNEVENNESS = 0.02, 0.1


def place_borders(context: Context) -> None:
    site, props = context.site, context.props
    if not site.has_gardens:
        return
    lawn, paving = site.floor & site.planted, site.floor & ~site.garden
    # Facets round a paved cell take turns with those round a lawn, which are the gaps.
    by_more_paving = (site.count_around(paving) >= 2) & ~context.taken & ~site.on_road[:, None]
    for here, opposite in ((lawn, paving), (paving, lawn)):
        edges = find_facets(site, context.shape, here, opposite, 1)
        is_hedge = (by_more_paving & here & paving)[edges.vertex, edges.layer]
        is_hedge &= ~edges.either(context.taken)
        prop = np.where(is_hedge, props["clipped hedge"], props["kerb"])
        size = 1 + _UNEVENNESS * site.hash01("border", edges.vertex, slots=edges.slot)
        scale = scales((edges.length + _LAP) / LENGTH, size, size)
        context.put_on(edges, PropRole.BORDER, prop, context.measures.flat_top(edges.layer), scale)
