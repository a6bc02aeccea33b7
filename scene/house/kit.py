"""What an artist's kit needs to know about houses."""

from ...geometry.styles.crooked import CROOKED
from ..kits.kinds import KIT_KINDS, KitKind
from .stored import count_copies, ground_points

KIT_KINDS["HOUSE"] = KitKind(
    lambda: CROOKED.kit_pieces,
    CROOKED.compiled,
    gaps=lambda _: [],
    unit=lambda settings: settings.cell_size,
    ground=ground_points,
    copies=lambda settings, designs: count_copies(settings, CROOKED.compiled(designs).rules),
    patterns=CROOKED.patterns,
    shortages=CROOKED.shortages,
)
