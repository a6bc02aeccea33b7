"""The settings of one town that decide how its cells look."""

from dataclasses import dataclass, field
from zlib import crc32

from .bridge import TownBridge
from .choices import NO_CHOICES, Choices, RoofChoice
from .foundation import Foundation


@dataclass(frozen=True)
class TownOptions:
    seed: int = 0
    skipped_rules: frozenset[str] = frozenset()
    grass_density: float = 1.0  # 1 is a lawn, 0 none
    flower_share: float = 0.15
    foundation: Foundation = field(default_factory=Foundation)
    choices: Choices = NO_CHOICES
    # As in its `Lane`.
    bridges: tuple[TownBridge, ...] = ()
    avenues: tuple[int, ...] = ()

    def stamp(self, seed_offset: int) -> int:
        """A number that is equal where the rules, with an offset to the seed, decide alike."""
        return crc32(f"{self.seed + seed_offset} {sorted(self.skipped_rules)}".encode()) >> 1

    def roof_at(self, vertex: int, top: int) -> RoofChoice | None:
        """The roof that a column keeps, whatever the rules say, if its top is in some layer."""
        if held := self.choices.held_roofs.get(vertex):
            return held
        origin = self.choices.origins.get(vertex)
        is_kept = origin and origin.top + origin.layers == top
        return (
            origin.roof if origin and is_kept and origin.stamp == self.stamp(origin.seed) else None
        )

    @property
    def key(self) -> str:
        """A key that is equal for equal options, apart from the choices, which act locally."""
        plants = f"{self.grass_density} {self.flower_share}"
        key = f"{self.seed} {sorted(self.skipped_rules)} {plants} {self.foundation.key}"
        lane = self.bridges + self.avenues
        return f"{key} {crc32(repr(lane).encode()):x}" if lane else key
