"""What an artist's kit needs to know about towns."""

from functools import partial

from ...geometry.styles.harbor import HARBOR
from ...geometry.town.kit import compile_town_kit, town_copies, town_gaps, town_pieces
from ..kits.kinds import KIT_KINDS, KitKind
from .stored import read_grid_cache

KIT_KINDS["TOWN"] = KitKind(
    partial(town_pieces, HARBOR),
    partial(compile_town_kit, HARBOR),
    partial(town_gaps, HARBOR),
    patterns=HARBOR.patterns,
    unit=lambda settings: settings.town_grid.edge_length,
    ground=lambda settings: settings.town_grid.vertices,
    copies=lambda settings, _: town_copies(
        HARBOR, read_grid_cache(settings), settings.cell_table.read()
    ),
)
