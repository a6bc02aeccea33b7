"""The prop or the object that the Detail tool places, and the fields that choose it."""

from functools import lru_cache
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.store.events import on
from ...scene.store.schema import Schema, field
from ...scene.store.wrapper import kind_of
from ...scene.town.api import Town
from ...shaders.overlay import redraw_viewports
from ..building.current import current_town
from ..common.toolbar import is_in_hand
from ..common.viewport import in_viewport
from . import icons

TOOL_ID = "stonewright.detail"
LIST_SCALE = 4.0  # of a picture in the open list, in rows


def _prop_items(_settings: Any, context: bpy.types.Context | None) -> list[tuple[Any, ...]]:
    town = current_town(context or bpy.context)
    families = town.prop_names.items() if town else ()
    listed = ((name, family) for family, names in families for name in names)
    return _items_of(tuple((name, family, icons.icon_of_prop(name)) for name, family in listed))


@lru_cache(maxsize=4)  # Blender keeps no reference to the items' text.
def _items_of(props: tuple[tuple[str, str, int], ...]) -> list[tuple[Any, ...]]:
    return [
        (name, name.title(), family, icon, number)
        for number, (name, family, icon) in enumerate(props)
    ]


def _prop_changed(settings: "DetailSettings", context: bpy.types.Context) -> None:
    settings.object = None
    settings.is_placing = True


def _object_changed(settings: "DetailSettings", context: bpy.types.Context) -> None:
    settings.is_placing = settings.object is not None


def _placing_changed(settings: "DetailSettings", context: bpy.types.Context) -> None:
    if settings.is_placing:
        take_up_tool(context)
    redraw_viewports()


class DetailSettings(Schema):
    """What the Detail tool is set to. It is no part of the file, so undo leaves it alone."""

    STORED_AS = bpy.types.WindowManager, "stonewright_detail"

    is_placing: bool = field(
        "Place",
        "Have each click place the prop or the object. Otherwise the mouse picks a detail",
        update=_placing_changed,
    )
    prop: str = field("Prop", "The prop to place", items=_prop_items, update=_prop_changed)
    object: bpy.types.Object | None = field(
        "Object",
        "An object of yours to place instead of the prop. Its front is its -Y",
        poll=lambda _, obj: not kind_of(obj) and bool(obj.users_scene),
        update=_object_changed,
    )
    turn: float = field("Turn", "How far a free-standing prop is turned", subtype="ANGLE")

    @property
    def chosen(self) -> str | bpy.types.Object | None:
        """What a click places, as `town.place` takes it."""
        return (self.object or self.prop) if self.is_placing else None


def detail_settings(context: bpy.types.Context) -> DetailSettings:
    return DetailSettings.of(context.window_manager)


@on("load_pre")
def _forget_object(*_: object) -> None:
    """The window manager outlasts a file, and the file's objects do not."""
    detail_settings(bpy.context).object = None


def require_in_scene(what: object) -> None:
    """Refuse an object that the user has deleted. The tool's field alone keeps it in the file."""
    if isinstance(what, bpy.types.Object) and not what.users_scene:
        raise StonewrightError(f'"{what.name}" was deleted. Undo, or choose another object.')


def is_tool_active(context: bpy.types.Context) -> bool:
    return is_in_hand(context, TOOL_ID)


def take_up_tool(context: bpy.types.Context) -> None:
    if in_viewport(context) and context.mode == "OBJECT" and not is_tool_active(context):
        space: Any = context.space_data
        space.show_region_tool_header = True  # the list of props is there
        bpy.ops.wm.tool_set_by_id(name=TOOL_ID)


def draw_placing(layout: Any, context: bpy.types.Context, town: Town, rows: float) -> None:
    """Draw the prop's picture, which is so many rows high and opens the list, and the fields."""
    icons.keep_up_with(town)
    settings = detail_settings(context)
    group = layout.column(align=True) if rows > 1 else layout.row(align=True)
    picture = group.row(align=True)
    picture.active = settings.object is None
    picture.template_icon_view(
        settings, "prop", show_labels=True, scale=rows, scale_popup=LIST_SCALE
    )
    name = settings.object.name if settings.object else settings.prop.title()
    group.prop(settings, "is_placing", text=f"Place {name}", toggle=True)
    layout.prop(settings, "object", text="", placeholder="Your Object")
    turn = layout.row()
    turn.active = settings.is_placing
    turn.prop(settings, "turn")
