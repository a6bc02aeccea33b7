"""Starting a house, and choosing its pieces anew."""

import bpy
import numpy as np
from mathutils import Euler, Vector

from ..geometry.core.errors import StonewrightError
from ..scene.building.api import Hit
from ..scene.house.api import MAX_GENERATED_FLOORS, House
from ..scene.store.root import MAX_CELL_SIZE, MIN_CELL_SIZE
from ..scene.store.schema import field
from ..scene.world.placement import place
from ..scene.world.visible import visible_buildings
from ..shaders.overlay import redraw_viewports
from .building import effects, preview
from .building.aim import nearest_hit
from .building.base import RayOperator
from .building.current import current_house
from .building.tool import activate_build_tool
from .common import framing
from .common.base import FACTOR, Operator, Result, SeededOperator, select_only
from .common.toolbar import ToolKeys
from .common.viewport import Ray, in_viewport, mouse_ray, view_region

VIEW_TILT = np.radians(66)  # low enough to click on walls
VIEW_RADIUS = 3.6  # cells


class STONEWRIGHT_OT_new_house(SeededOperator):
    """Start a wobbly house at the 3D cursor"""

    bl_label = "New House"

    floors: int = field(
        "Floors",
        "The height of a ready-made house to build on. At 0 the plot is empty",
        min=0,
        max=MAX_GENERATED_FLOORS,
        soft_max=10,
        options={"SKIP_SAVE"},
    )
    seed: int = field("Seed", "Another number gives another house")
    cell_size: float = field(
        "Cell Size",
        "The width and height of a room. At 3 m, a door fits a person",
        subtype="DISTANCE",
        default=3.0,
        min=MIN_CELL_SIZE,
        max=MAX_CELL_SIZE,
    )
    wobble: float = field("Wobble", "How crooked and top-heavy the house is", default=0.5, **FACTOR)

    def run(self, context: bpy.types.Context) -> None:
        size, floors = self.cell_size, self.floors
        house = House.create(cell_size=size, wobble=self.wobble, seed=self.seed, floors=floors)
        select_only(context, place(house).object)
        if not in_viewport(context):
            return
        if framing.hide_default_cube(context):
            self.report({"INFO"}, framing.CUBE_IS_HIDDEN)
        if not self.options.is_repeat:
            height = (max(floors, 3) + 1) * size
            radius = max(VIEW_RADIUS * size, height * 0.8)
            framing.frame(context, house.object.location + Vector((0, 0, height / 2)), radius)
            view = view_region(context).data
            heading = view.view_rotation.to_euler().z
            view.view_rotation = Euler((VIEW_TILT, 0, heading)).to_quaternion()
            activate_build_tool(context, house)


class _HouseOperator(Operator):
    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if (house := current_house(context)) is None:
            return "Start a house first"
        return super().disabled_reason(context) if house.cells else "Build something first"


class STONEWRIGHT_OT_reroll_house(_HouseOperator):
    """Choose all the windows, doors and roofs anew, apart from pinned ones. The cells stay"""

    bl_label = "Reroll House"

    def run(self, context: bpy.types.Context) -> None:
        house = current_house(context)
        house.reroll()
        effects.play(house, [min(house.cells, key=lambda cell: cell[2])])


class STONEWRIGHT_OT_unpin_all(_HouseOperator):
    """Let every piece of the house be replaced again"""

    bl_label = "Unpin All"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        house = current_house(context)
        advice = "No piece is pinned. With the Build tool, point at one and use Pin Piece"
        return super().disabled_reason(context) or (None if len(house.pin_places()) else advice)

    def run(self, context: bpy.types.Context) -> None:
        current_house(context).unpin()
        redraw_viewports()


class _HoveredPieceOperator(RayOperator):
    """An operator for the piece under the mouse. Elsewhere its key keeps its usual meaning."""

    bl_options = {"UNDO"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if not in_viewport(context) or ToolKeys(context).yields(self, event):
            return {"PASS_THROUGH"}
        self.origin, self.direction = mouse_ray(context, event)
        if self._pointed_at(context) is None:
            return {"PASS_THROUGH"}
        preview.hide_cell()
        context.area.tag_redraw()
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        if (found := self._pointed_at(context)) is None:
            raise StonewrightError("The ray meets no piece. Aim it at a house.")
        self.change(*found)

    def change(self, house: House, hit: Hit) -> None:
        raise NotImplementedError

    def _pointed_at(self, context: bpy.types.Context) -> tuple[House, Hit] | None:
        found = nearest_hit(visible_buildings(context), Ray(self.origin, self.direction))
        return (House(found[0].object), found[1]) if found and found[1].piece else None


class STONEWRIGHT_OT_reroll_piece(_HoveredPieceOperator):
    """Put another piece in the place of the one under the mouse"""

    bl_label = "Reroll Piece"

    def change(self, house: House, hit: Hit) -> None:
        house.reroll(hit.piece)
        if house.has_piece(hit.piece):
            self.report({"INFO"}, f"No other piece fits in place of the {hit.piece.name}")
        effects.play(house, [hit.cell])


class STONEWRIGHT_OT_pin_piece(_HoveredPieceOperator):
    """Keep the piece under the mouse for as long as it fits, or let a pinned one go"""

    bl_label = "Pin Piece"

    def change(self, house: House, hit: Hit) -> None:
        house.pin(hit.piece, not hit.piece.pinned)
        verb = "Unpinned" if hit.piece.pinned else "Pinned"
        self.report({"INFO"}, f"{verb} the {hit.piece.name}")
