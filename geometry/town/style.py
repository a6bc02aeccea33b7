"""What decides how cells look, besides the cells themselves."""

from dataclasses import dataclass, field

from .foundation import Foundation

# The rules that a town or a kit can turn off. Files store them by position: add only at the end.
RULES = {
    "GABLES": "Square off the end of each row under a gable",
    "ROOFS": "Raise wide roofs, cones and spires, and sink gutters against walls",
    "SOFT_CORNERS": "Round the corners of walls",
    "TAPER": "Narrow lone towers as they rise",
    "TERRACES": "Flatten some small roofs into terraces and footbridges",
    "GARDENS": "Plant enclosed courtyards",
    "TRIM": "Add eaves, flashing, coping, railings, cornices and arch stones",
    "BEACHES": "Lay sand and foam round quays",
    "OPENINGS": "Add windows, doors and balconies",
    "STILTS": "Prop up cells that hang in the air",
    "LIFE": "Add chimneys, stairs, trees, lamps, laundry, boats and lighthouses",
}


@dataclass(frozen=True)
class Style:
    seed: int = 0
    rules: frozenset[str] = frozenset(RULES)
    grass_density: float = 1.0  # 1 is a lawn, 0 none
    flower_share: float = 0.15
    ground: Foundation = field(default_factory=Foundation)

    @property
    def text(self) -> str:
        """The same for equal styles."""
        plants = f"{self.grass_density} {self.flower_share}"
        return f"{self.seed} {sorted(self.rules)} {plants} {self.ground.text}"
