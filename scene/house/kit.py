"""What an artist's kit needs to know about houses."""

from ...geometry.house.kit import house_pieces, house_shortages, house_stock
from ..kits.families import FAMILIES, Family
from .stored import house_copies, house_ground

FAMILIES["HOUSE"] = Family(
    house_pieces,
    house_stock,
    gaps=lambda _: [],
    unit=lambda settings: settings.cell_size,
    ground=house_ground,
    copies=lambda settings, designs: house_copies(settings, house_stock(designs).rules),
    shortages=house_shortages,
)
