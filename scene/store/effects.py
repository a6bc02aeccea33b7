"""Which effects answer a click of the Build tool, as `scene.stonewright_effects`."""

import bpy

from .schema import Schema, field


class EffectSettings(Schema):
    STORED_AS = bpy.types.Scene, "stonewright_effects"

    ripples: bool = field(
        "Ripples",
        "Send a ring through the walls from each cell that is added or removed",
        default=True,
    )
    puffs: bool = field("Puffs", "Throw puffs of dust from each cell that is removed", default=True)
