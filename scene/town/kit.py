"""What an artist's kit needs to know about towns."""

from ...geometry.town.kit import town_catalogue, town_copies, town_gaps, town_pieces
from ..kits.families import FAMILIES, Family
from .stored import read_grid_cache

FAMILIES["TOWN"] = Family(
    town_pieces,
    town_catalogue,
    town_gaps,
    unit=lambda settings: settings.town_grid.edge_length,
    ground=lambda settings: settings.town_grid.vertices,
    copies=lambda settings, _: town_copies(read_grid_cache(settings), settings.cell_table.read()),
)
