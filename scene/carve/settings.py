"""What the carving tools are set to. It is kept with the scene, and the API does not read it."""

from math import radians
from typing import TYPE_CHECKING, Any

import bpy

BRUSHES = (
    ("HAMMER", "Hammer", "A shallow, rounded dent", "SPHERECURVE", 0),
    ("CHISEL", "Chisel", "A straight notch", "SHARPCURVE", 1),
    ("PICK", "Pick", "A deep, narrow pit", "MESH_CONE", 2),
    ("SHARD", "Shard", "A rough flake, broken off", "MESH_ICOSPHERE", 3),
    ("SPHERE", "Sphere", "A round hollow", "MESH_UVSPHERE", 4),
    ("OBJECT", "Object", "Any closed mesh of yours, striking along its -Z", "OBJECT_DATA", 5),
)
FATES = (
    ("KEEP", "Keep", "Leave them as new objects", 0),
    ("DELETE", "Delete", "Leave nothing of them", 1),
    ("FALL", "Fall", "Make them rigid bodies, which fall when the animation plays", 2),
)
MIN_SIZE, MAX_SIZE = 0.1, 200.0


def brush_property(**options: Any) -> Any:
    description = "The shape that each blow takes out"
    return bpy.props.EnumProperty(name="Brush", description=description, items=BRUSHES, **options)


def angle_property(**options: Any) -> Any:
    return bpy.props.FloatProperty(
        name="Angle",
        description="How wide the wedge opens",
        subtype="ANGLE",
        default=radians(20),
        min=radians(1),
        max=radians(150),
        **options,
    )


def pieces_property(**options: Any) -> Any:
    description = "What becomes of the parts that a cut sets loose"
    return bpy.props.EnumProperty(name="Pieces", description=description, items=FATES, **options)


def chips_property(**options: Any) -> Any:
    return bpy.props.EnumProperty(
        name="Chips",
        description="What becomes of the stone that is cut out",
        items=FATES,
        default="DELETE",
        **options,
    )


def in_two_property(**options: Any) -> Any:
    return bpy.props.BoolProperty(
        name="In Two",
        description="Make each side one object, with its eyes, windows and other separate parts",
        **options,
    )


def _share_property(name: str, what: str, default: float) -> Any:
    return bpy.props.FloatProperty(
        name=name,
        description=f"{what}, as a share of the carved object's longest side",
        subtype="PERCENTAGE",
        default=default,
        min=MIN_SIZE,
        max=MAX_SIZE,
        soft_max=100.0,
        precision=1,
    )


class CarveSettings(bpy.types.PropertyGroup):
    if TYPE_CHECKING:
        brush: str
        brush_object: bpy.types.Object | None
        size: float
        depth: float
        angle: float
        interior: bpy.types.Material | None
        in_two: bool
        pieces: str
        chips: str
        show_debug: bool
    else:
        brush: brush_property()
        brush_object: bpy.props.PointerProperty(
            name="Brush Object",
            description="A closed mesh to strike with",
            type=bpy.types.Object,
            poll=lambda _, obj: obj.type == "MESH",
        )
        size: _share_property("Size", "The brush's width", 20.0)
        depth: _share_property("Depth", "How deep the sword cuts", 25.0)
        angle: angle_property()
        interior: bpy.props.PointerProperty(
            name="Interior",
            description="The material of cut faces. Without one, they are marble",
            type=bpy.types.Material,
        )
        in_two: in_two_property()
        pieces: pieces_property()
        chips: chips_property()
        show_debug: bpy.props.BoolProperty(
            name="Show Last Cut",
            description="Draw the hash cells that the last cut looked into, and its crossings",
        )


def carve_settings(scene: Any) -> CarveSettings:
    return scene.stonewright_carve


def register() -> None:
    scene: Any = bpy.types.Scene
    props: Any = bpy.props
    scene.stonewright_carve = props.PointerProperty(type=CarveSettings)


def unregister() -> None:
    scene: Any = bpy.types.Scene
    del scene.stonewright_carve


CLASSES = (CarveSettings,)
