"""Example scenes, written with the public API. Each fills the current, empty scene."""

from ..geometry.core.steps import stepwise
from . import boss, hilltown, house, ride, shatter, statue, town, world

DEMOS: dict[str, stepwise[[], None]] = {
    "town": town.build,
    "house": house.build,
    "statue": statue.build,
    "boss": boss.build,
    "ride": ride.build,
    "world": world.build,
    "hilltown": hilltown.build,
    "shatter": shatter.build,
}
