"""What the carving tools are set to. It is kept with the scene, and the API does not read it."""

from functools import partial
from math import radians

import bpy

from ...geometry.carve.fracture import MAX_PIECES, MAX_STRETCH
from .schema import Schema, field

BRUSHES = (
    ("HAMMER", "Hammer", "A shallow, rounded dent", "SPHERECURVE", 0),
    ("CHISEL", "Chisel", "A straight notch", "SHARPCURVE", 1),
    ("PICK", "Pick", "A deep, narrow pit", "MESH_CONE", 2),
    ("SHARD", "Shard", "A rough flake, broken off", "MESH_ICOSPHERE", 3),
    ("SPHERE", "Sphere", "A round hollow", "MESH_UVSPHERE", 4),
    ("OBJECT", "Object", "Any closed mesh of yours, striking along its -Z", "OBJECT_DATA", 5),
)
DEBRIS_ITEMS = (
    ("KEEP", "Keep", "Leave them as new objects", 0),
    ("DELETE", "Delete", "Leave nothing of them", 1),
    ("FALL", "Fall", "Make them rigid bodies, which fall when the animation plays", 2),
)
PATTERNS = (
    ("NEAR", "Near Click", "Small pieces around the click, and larger ones farther away", 0),
    ("EVEN", "Even", "Pieces of about one size", 1),
    (
        "POINTS",
        "From Selected",
        "A piece around each selected empty, or each vertex of another selected mesh",
        2,
    ),
)
GRAINS = (
    ("LONGEST", "Longest", "Along the axis on which the object is longest", 0),
    *((axis, axis, f"Along the object's own {axis} axis", n + 1) for n, axis in enumerate("XYZ")),
)
_OF_SIDE = "as a share of the longest side of the carved object or character"

_field = partial(field, options={"ANIMATABLE"})
_percentage = partial(_field, subtype="PERCENTAGE", min=0.1, max=200, soft_max=100, precision=1)
_debris = partial(_field, items=DEBRIS_ITEMS)
interior_field = partial(
    field, "Interior", "The material of cut faces. Without one, they are marble"
)

# The tools' operators have these fields too.
brush_field = partial(_field, "Brush", "The shape that each blow takes out", items=BRUSHES)
chisel_depth_field = partial(
    _field,
    "Depth Factor",
    "How deep a blow goes, in times the brush's own depth",
    subtype="FACTOR",
    default=1,
    min=0.05,
    max=20,
    soft_max=4,
    step=5,
)
pressure_field = partial(
    _field, "Size Pressure", "Let a pen's pressure set the size of each blow", default=True
)
angle_field = partial(
    _field,
    "Angle",
    "How wide the wedge opens",
    subtype="ANGLE",
    default=radians(20),
    min=radians(1),
    max=radians(150),
)
in_two_field = partial(
    _field, "In Two", "Make each side one object, with its eyes, windows and other separate parts"
)
pieces_field = partial(_debris, "Pieces", "What becomes of the parts that a cut sets loose")
chips_field = partial(
    _debris, "Chips", "What becomes of the stone that is cut out", default="DELETE"
)
pattern_field = partial(_field, "Pattern", "Where the pieces lie", items=PATTERNS)
count_field = partial(
    _field, "Count", "How many pieces to make", default=30, min=2, max=MAX_PIECES, soft_max=300
)
stretch_field = partial(
    _field,
    "Stretch",
    "How many times longer pieces are along the grain: above 1 for splinters, below 1 for slabs",
    default=1,
    min=1 / MAX_STRETCH,
    max=MAX_STRETCH,
    step=25,
)
grain_field = partial(_field, "Grain", "The way that pieces are stretched", items=GRAINS)
roughness_field = partial(
    _field, "Roughness", "How uneven the broken faces are", subtype="FACTOR", min=0, max=1
)


class CarveSettings(Schema):
    STORED_AS = bpy.types.Scene, "stonewright_carve"

    brush: str = brush_field()
    brush_object: bpy.types.Object | None = field(
        "Brush Object", "A closed mesh to strike with", poll=lambda _, obj: obj.type == "MESH"
    )
    size: float = _percentage("Size", f"The brush's width, {_OF_SIDE}", default=20)
    use_pressure: bool = pressure_field()
    chisel_depth: float = chisel_depth_field()
    depth: float = _percentage("Depth", f"How deep the sword cuts, {_OF_SIDE}", default=25)
    angle: float = angle_field()
    interior: bpy.types.Material | None = interior_field()
    in_two: bool = in_two_field()
    pieces: str = pieces_field()
    chips: str = chips_field()
    pattern: str = pattern_field()
    count: int = count_field()
    stretch: float = stretch_field()
    grain: str = grain_field()
    roughness: float = roughness_field()
    show_debug: bool = _field(
        "Show Last Cut", "Draw the hash cells that the last cut looked into, and its crossings"
    )
