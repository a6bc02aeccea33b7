"""What the Land tool is set to."""

import bpy

from ...geometry.terrain.splat import LAYERS
from .schema import Schema, field

BRUSH_ITEMS = [
    ("RAISE", "Raise", "Lift the ground by the Height. With Ctrl, lower it", "TRIA_UP", 0),
    ("LOWER", "Lower", "Sink the ground by the Height. With Ctrl, raise it", "TRIA_DOWN", 1),
    ("SMOOTH", "Smooth", "Even out bumps and steps. Shift does it with any brush", "MOD_SMOOTH", 2),
    ("FLATTEN", "Flatten", "Level the ground to where the stroke begins", "NOCURVE", 3),
    ("TERRACE", "Terrace", "Cut a slope into level steps", "IPO_CONSTANT", 4),
    ("PAINT", "Paint", "Cover the ground with a layer. With Ctrl, erase", "BRUSH_DATA", 5),
    ("ERASE_PAINT", "Erase Paint", "Bring back the layers that height and slope give", "X", 6),
    ("PLANT", "Plant", "Plant the Forest panel's species. With Ctrl, erase", "STRANDS", 7),
    ("ERASE_TREES", "Erase Trees", "Take trees away, whether planted or wild", "X", 8),
]
LAYER_ITEMS = [(name.upper(), name.title(), f"Paint {name}") for name in LAYERS]

_LENGTH = {"subtype": "DISTANCE", "min": 0.01, "max": 1e5, "step": 100, "precision": 1}
_SHARE = {"subtype": "FACTOR", "min": 0.01, "max": 1}


class LandToolSettings(Schema):
    STORED_AS = bpy.types.WindowManager, "stonewright_land"

    brush: str = field("Brush", "What a stroke does", items=BRUSH_ITEMS)
    radius: float = field("Radius", "How far the brush reaches", default=35, **_LENGTH)
    height: float = field("Height", "How far a stroke moves the ground", default=10, **_LENGTH)
    step: float = field("Step", "The height of each terrace", default=6, **_LENGTH)
    strength: float = field("Strength", "How much of the way a stroke goes", default=1, **_SHARE)
    density: float = field("Density", "From a few trees to a close wood", default=0.6, **_SHARE)
    layer: str = field("Layer", "What to cover the ground with", items=LAYER_ITEMS)
    use_pressure: bool = field(
        "Pen Pressure", "A lighter touch sculpts less, and paints a narrower line", default=True
    )
