"""Shatter: a click that breaks a mesh into pieces."""

from dataclasses import replace
from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...scene.carve import fracture, make_rigid
from ...scene.carve.poses import drawn_points
from ...scene.store import carve as stored
from ...scene.store.schema import Items, field
from ..common.base import Result, select_only
from ..common.viewport import mouse_position, ray_through
from . import preview
from .aim import spot_under, why_no_spot
from .base import HIDDEN, NOT_SAVED, CarveOperator, vector_field

NOTHING_THERE = "There is no surface under the mouse. Click a mesh to shatter it."
PATTERN_SETTINGS = ("pattern", "count", "stretch", "grain", "roughness")


def draw_pattern(layout: Any, settings: Any) -> None:
    """The pattern's settings, of the tool or of its redo panel, without those that do nothing."""
    is_idle = {"count": settings.pattern == "POINTS", "grain": settings.stretch == 1}
    for name in PATTERN_SETTINGS:
        if not is_idle.get(name):
            layout.prop(settings, name)


class STONEWRIGHT_OT_shatter(CarveOperator):
    """Break the mesh under the mouse into pieces"""

    bl_label = "Shatter"
    from_settings = PATTERN_SETTINGS
    in_redo_panel = ("seed", "spread", "pieces")

    point: Vector = vector_field("Point", "Where the blow lands")
    markers: Items[bpy.types.PropertyGroup] = field(
        "Markers",
        "The objects that give the points, by name; without any, the selected ones",
        options=HIDDEN,
    )
    pattern: str = stored.pattern_field(options=NOT_SAVED)
    count: int = stored.count_field(options=NOT_SAVED)
    stretch: float = stored.stretch_field(options=NOT_SAVED)
    grain: str = stored.grain_field(options=NOT_SAVED)
    roughness: float = stored.roughness_field(options=NOT_SAVED)
    seed: int = field("Seed", "Breaks it another way", min=0, options=NOT_SAVED)
    spread: float = field(
        "Spread",
        "Move the pieces apart, by this share of their distance from the middle",
        subtype="PERCENTAGE",
        min=0,
        max=1000,
        soft_max=100,
        precision=0,
        options=NOT_SAVED,
    )
    pieces: str = stored.pieces_field(items=stored.DEBRIS_ITEMS[::2], options=NOT_SAVED)

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        draw_pattern(layout, self)
        super().draw(context)

    def adopt_settings(self, context: bpy.types.Context) -> None:
        super().adopt_settings(context)
        # Delete is for what a cut sets loose. Here it would leave nothing but one piece.
        falls = stored.CarveSettings.of(context.scene).pieces == "FALL"
        if falls and not self.properties.is_property_set("pieces"):
            self.pieces = "FALL"

    def run(self, context: bpy.types.Context) -> None:
        self.adopt_settings(context)
        obj = self.target_objects(context)[0]
        cut = fracture(
            obj,
            self.count,
            seed=self.seed,
            points=self._points(context, obj) if self.pattern == "POINTS" else None,
            near=self.point if self.pattern == "NEAR" else None,
            interior=stored.CarveSettings.of(context.scene).interior,
            stretch=self.stretch,
            grain=None
            if self.grain == "LONGEST"
            else obj.matrix_world.col["XYZ".index(self.grain)].xyz,
            roughness=self.roughness,
            modifiers="apply",
        )
        pieces = [obj, *cut.pieces]
        if self.spread:
            _move_apart(pieces, self.spread / 100)
        # Their outlines show the cracks.
        select_only(context, obj)
        for piece in pieces:
            piece.select_set(True)
        if self.pieces == "FALL":  # Nothing is left standing for the others to fall against.
            make_rigid(pieces, strength=0)
        self.conclude([(obj, replace(cut, pieces=[]))])

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        ray = ray_through(context, mouse_position(context, event))
        if (spot := spot_under(context, ray)) is None:
            self.refuse(context, event, why_no_spot(context, [ray]) or NOTHING_THERE)
            return {"CANCELLED"}
        self.targets.add().name = spot.obj.name
        for obj in context.selected_objects:
            self.markers.add().name = obj.name
        self.point, self.seed = spot.point, preview.seed()
        self.bind(context)
        return self.work(context, partial(self._shatter, context))

    def _shatter(self, context: bpy.types.Context) -> Result:
        self.run(context)
        preview.advance_seed(1)
        return {"FINISHED"}

    def _points(self, context: bpy.types.Context, target: bpy.types.Object) -> Floats:
        named: list[Any] = [context.scene.objects.get(item.name) for item in self.markers]
        markers = [obj for obj in named or context.selected_objects if obj and obj != target]
        if not markers:
            raise StonewrightError(
                "There are no points. Select some empties inside the mesh, or another mesh whose "
                "vertices are inside it, and then click it."
            )
        context.view_layer.update()
        return np.vstack([_points_of(marker) for marker in markers])


def _points_of(obj: bpy.types.Object) -> Floats:
    """A mesh's vertices or another object's origin, in world space."""
    points = drawn_points(obj) if obj.type == "MESH" else np.zeros((1, 3))
    return transformed(points, np.array(obj.matrix_world))


def _move_apart(pieces: list[bpy.types.Object], share: float) -> None:
    centers = np.array([piece.matrix_world.translation for piece in pieces])
    middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
    for piece, center in zip(pieces, centers, strict=True):
        piece.matrix_world.translation = center + share * (center - middle)
