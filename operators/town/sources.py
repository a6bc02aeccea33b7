"""New towns from a ready-made shape, from an object and from an SVG file."""

from typing import TYPE_CHECKING, Any

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...geometry.grid import Outline
from ...geometry.outlines import shapes
from ...scene.outlines.reading import OBJECT_TYPES, read_outline
from ..common.base import Operator, Result
from .base import NewTownOperator

SHAPES = (
    ("ISLAND", "Island", "An island with bays and headlands, different for each seed", "WORLD", 0),
    ("HARBOR", "Harbor", "A crescent round a sheltered basin", "SPHERECURVE", 1),
    ("LAGOON", "Lagoon", "A ring of land round open water", "PROP_ON", 2),
    ("STAR", "Star", "A fortress with five points", "SOLO_OFF", 3),
    ("CIRCLE", "Circle", "A round island", "MESH_CIRCLE", 4),
    ("SQUARE", "Square", "A square island", "MESH_PLANE", 5),
)


class SizedTownOperator(NewTownOperator):
    """Starts a town from an outline that can be scaled."""

    if TYPE_CHECKING:
        size: float
    else:
        size: bpy.props.FloatProperty(
            name="Size",
            description="Length of the outline's longer side",
            subtype="DISTANCE",
            default=80.0,
            min=0.001,
            soft_min=10.0,
            soft_max=1000.0,
            step=100,
            options={"SKIP_SAVE"},
        )

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "size")

    def sized(self, outline: Outline) -> Outline:
        """The outline centered and at `size`. Unless that was given, one is chosen that fits."""
        if not self.properties.is_property_set("size"):
            self.size = shapes.roomy_size(outline, self.edge_length)
        return shapes.centered(outline, self.size)


class STONEWRIGHT_OT_town_from_shape(SizedTownOperator):
    """Start a town on a ready-made shape, at the 3D cursor"""

    bl_idname = "stonewright.town_from_shape"
    bl_label = "New Town"

    if TYPE_CHECKING:
        shape: str
    else:
        shape: bpy.props.EnumProperty(name="Shape", description="The town's outline", items=SHAPES)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        words = next(item[2] for item in SHAPES if item[0] == properties.shape)
        return f"Start a town at the 3D cursor.\n{words}"

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "shape")
        super().draw_source(layout)

    def run(self, context: bpy.types.Context) -> None:
        outline = shapes.ready_made(self.shape, self.size, self.seed)
        self.found(context, outline)


class STONEWRIGHT_OT_town_from_object(SizedTownOperator):
    """Start a town in the shape of the active curve, text or flat mesh, as seen from above"""

    bl_idname = "stonewright.town_from_object"
    bl_label = "Town from Object"

    if TYPE_CHECKING:
        hide_source: bool
    else:
        hide_source: bpy.props.BoolProperty(
            name="Hide Original",
            description="Hide the object in the viewport and in renders, to clear the water",
            default=True,
        )

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        source = context.active_object
        if source is None or source.type not in OBJECT_TYPES:
            return "Select a curve, a text or a flat mesh to use as the outline"
        return super().disabled_reason(context)

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "hide_source")
        super().draw_source(layout)

    def run(self, context: bpy.types.Context) -> None:
        source = context.active_object
        outline = read_outline(source)
        x, y = shapes.bounds(outline)[0]
        location = Vector((x, y, source.matrix_world.translation.z))
        self.found(context, self.sized(outline), location)
        if self.hide_source:
            source.hide_set(True)
            source.hide_render = True


class STONEWRIGHT_OT_town_from_svg(SizedTownOperator):
    """Start a town in the shape of an SVG drawing, at the 3D cursor"""

    bl_idname = "stonewright.town_from_svg"
    bl_label = "Town from SVG"

    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: bpy.props.StringProperty(
            name="File", description="The SVG file to read", subtype="FILE_PATH"
        )

    def run(self, context: bpy.types.Context) -> None:
        if not self.filepath:
            raise StonewrightError("No file was chosen. Choose an SVG file.")
        outline = self.sized(read_outline(self.filepath))
        self.found(context, outline)


class STONEWRIGHT_OT_browse_svg(Operator):
    """Choose an SVG drawing, and start a town in its shape at the 3D cursor"""

    # Apart from town_from_svg, since an operator that opens the file browser gets no redo panel.
    bl_idname = "stonewright.browse_svg"
    bl_label = "Town from SVG"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"HIDDEN"})
        filter_glob: bpy.props.StringProperty(default="*.svg", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        operators: Any = bpy.ops
        try:
            operators.stonewright.town_from_svg("EXEC_DEFAULT", True, filepath=self.filepath)
        except RuntimeError as report:
            raise StonewrightError(str(report).removeprefix("Error: ").strip()) from None


CLASSES = (
    STONEWRIGHT_OT_browse_svg,
    STONEWRIGHT_OT_town_from_shape,
    STONEWRIGHT_OT_town_from_object,
    STONEWRIGHT_OT_town_from_svg,
)
