"""Ready-made moods."""

from typing import NamedTuple


class Preset(NamedTuple):
    description: str
    hour: float
    clouds: float
    outlines: str = "on"


PRESETS = {
    "DAWN": Preset("Pink light and long shadows", 6.3, 0.3),
    "NOON": Preset("A bright day with a few plump clouds", 12.0, 0.4),
    "GOLDEN": Preset("The warm end of an afternoon", 16.5, 0.55),
    "SUNSET": Preset("An orange sky, and the first lit windows", 18.0, 0.45),
    "NIGHT": Preset("Moonlight, stars and lit windows", 23.0, 0.25),
    "INK": Preset("Outlines only: a drawing on paper", 12.0, 0.4, "only"),
}
