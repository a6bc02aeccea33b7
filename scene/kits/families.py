"""What differs between kinds of kit. The rest of this package knows nothing of prisms."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ...geometry.core.arrays import Floats
from ...geometry.house.kit import house_pieces, house_shortages, house_stock
from ...geometry.kits.pieces import Designs, Gap, KitPiece
from ...geometry.town.kit import town_catalogue, town_copies, town_gaps, town_pieces
from ..house.stored import house_copies, house_ground
from ..store.roots import read_cells
from ..town.stored import read_grid_cache


class Family(NamedTuple):
    pieces: Callable[[], Mapping[str, KitPiece]]
    catalogue: Callable[[Designs], Any]  # what builds with the designs; it has a `fingerprint`
    gaps: Callable[[Designs], list[Gap]]
    unit: Callable[[Any], float]  # the meters in a piece's unit, from a root's settings
    ground: Callable[[Any], Floats]  # (n, 2) local points round what a root can build on
    # About how often a root would build each piece. It refuses designs that cannot build the root.
    copies: Callable[[Any, Designs], Mapping[str, int]]
    shortages: Callable[[Designs], list[str]] = lambda _: []  # why some roots could not be built


# By the kind of root that builds with the kit.
FAMILIES = {
    "TOWN": Family(
        town_pieces,
        town_catalogue,
        town_gaps,
        unit=lambda settings: read_grid_cache(settings).grid.edge_length,
        ground=lambda settings: read_grid_cache(settings).grid.vertices,
        copies=lambda settings, _: town_copies(read_grid_cache(settings), read_cells(settings)),
    ),
    "HOUSE": Family(
        house_pieces,
        house_stock,
        gaps=lambda _: [],
        unit=lambda settings: settings.cell_size,
        ground=house_ground,
        copies=lambda settings, designs: house_copies(settings, house_stock(designs).rules),
        shortages=house_shortages,
    ),
}
