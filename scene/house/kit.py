"""What an artist's kit needs to know about houses."""

from ...geometry.styles.crooked import CROOKED
from ..kits.families import FAMILIES, Family
from .stored import count_copies, ground_points

FAMILIES["HOUSE"] = Family(
    lambda: CROOKED.kit_pieces,
    CROOKED.compiled,
    gaps=lambda _: [],
    unit=lambda settings: settings.cell_size,
    ground=ground_points,
    copies=lambda settings, designs: count_copies(settings, CROOKED.compiled(designs).rules),
    shortages=CROOKED.shortages,
)
