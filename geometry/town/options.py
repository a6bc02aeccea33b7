"""The settings of one town that decide how its cells look."""

from dataclasses import dataclass, field

from .choices import NO_CHOICES, Choices
from .foundation import Foundation


@dataclass(frozen=True)
class TownOptions:
    seed: int = 0
    skipped_rules: frozenset[str] = frozenset()
    grass_density: float = 1.0  # 1 is a lawn, 0 none
    flower_share: float = 0.15
    foundation: Foundation = field(default_factory=Foundation)
    choices: Choices = NO_CHOICES

    @property
    def key(self) -> str:
        """A key that is equal for equal options, apart from the choices, which act locally."""
        plants = f"{self.grass_density} {self.flower_share}"
        return f"{self.seed} {sorted(self.skipped_rules)} {plants} {self.foundation.key}"
