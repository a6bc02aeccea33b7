"""Shatter: a click that breaks a mesh into pieces."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.carve.fracture import NoVolumeError, no_volume
from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...scene.boss.rig_meshes import rig_under
from ...scene.carve import Cut, fracture, make_rigid
from ...scene.carve.cut import LOOSE_SUFFIX
from ...scene.carve.poses import drawn_points
from ...scene.store import carve as stored
from ...scene.store.schema import Items, field
from ..common.base import Result
from ..common.viewport import mouse_position, ray_through
from . import preview
from .aim import can_join_stroke, spot_under, why_no_spot, with_rig_meshes
from .base import (
    HIDDEN,
    NOT_SAVED,
    CarveOperator,
    Outcome,
    make_cuts,
    parts_of,
    select_all,
    vector_field,
)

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
        # Points lie in one mesh, and the other selected ones may be what gives them.
        targets = self.target_objects(context)[: 1 if self.pattern == "POINTS" else None]
        context.view_layer.update()
        counts = _shares(targets, self.count)
        planned = zip(
            targets, map(partial(self._fracture_of, context), targets, counts), strict=True
        )
        cuts = make_cuts([(obj, partial(_unless_flat, call)) for obj, call in planned])
        if not any(cut.changed for cut in cuts):
            raise no_volume()
        # A cape falls with its character, while a selected floor stays.
        pairs = zip(targets, cuts, strict=True)
        outcomes = [(obj, cut) for obj, cut in pairs if cut.changed or rig_under(obj)]
        if self.spread:
            _move_apart(parts_of(outcomes), self.spread / 100)
        select_all(context, parts_of(outcomes))  # Their outlines show the cracks.
        self.conclude(outcomes)

    def drop(self, outcomes: list[Outcome], chips: str) -> None:
        if self.pieces == "FALL":  # Nothing is left standing for the others to fall against.
            make_rigid(parts_of(outcomes), strength=0)

    def _fracture_of(self, context: bpy.types.Context, obj: Any, count: int) -> Callable[[], Cut]:
        axis = "XYZ".find(self.grain)
        return partial(
            fracture,
            obj,
            count,
            seed=self.seed,
            points=self._points(context, obj) if self.pattern == "POINTS" else None,
            near=self.point.copy() if self.pattern == "NEAR" else None,
            stretch=self.stretch,
            grain=None if self.grain == "LONGEST" else obj.matrix_world.col[axis].xyz,
            roughness=self.roughness,
            **self.cut_options(),
        )

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        ray = ray_through(context, mouse_position(context, event))
        if (spot := spot_under(context, ray)) is None:
            self.refuse(context, event, why_no_spot(context, [ray]) or NOTHING_THERE)
            return {"CANCELLED"}
        for obj in _broken_with(context, spot.obj):
            self.targets.add().name = obj.name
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
        return np.vstack([_points_of(marker) for marker in markers])


def _broken_with(context: bpy.types.Context, obj: bpy.types.Object) -> list[bpy.types.Object]:
    """A clicked mesh with the rest of its selection and its rig. A piece breaks alone."""
    if LOOSE_SUFFIX.search(obj.name):
        return [obj]
    selected = filter(can_join_stroke, context.selected_objects if obj.select_get() else ())
    return [each for each in with_rig_meshes(obj, *selected) if not LOOSE_SUFFIX.search(each.name)]


def _shares(objects: list[bpy.types.Object], count: int) -> list[int]:
    """A count shared by the volumes of some objects' boxes, with at least two for each."""
    sizes = [max(1e-30, prod(obj.dimensions[:])) for obj in objects]
    return [max(round(count * size / sum(sizes)), 2) for size in sizes]


def _unless_flat(call: Callable[[], Cut]) -> Cut:
    try:
        return call()
    except NoVolumeError:
        return Cut()


def _points_of(obj: bpy.types.Object) -> Floats:
    """A mesh's vertices or another object's origin, in world space."""
    points = drawn_points(obj) if obj.type == "MESH" else np.zeros((1, 3))
    return transformed(points, np.array(obj.matrix_world))


def _move_apart(pieces: list[bpy.types.Object], share: float) -> None:
    centers = np.array([piece.matrix_world.translation for piece in pieces])
    middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
    for piece, center in zip(pieces, centers, strict=True):
        piece.matrix_world.translation = center + share * (center - middle)
