"""The properties of a root object. Changing one updates the town or house at once."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...geometry.core.errors import StonewrightError
from ...geometry.core.palette import ROLES
from ...geometry.core.palette_presets import DEFAULT_PRESET, MOODS, PRESETS
from ...geometry.core.wobble import MAX_SCALE, MIN_SCALE, Wobble
from ...geometry.town.style import RULES, Style
from ..building.display import restore_pixels
from ..building.kinds import building_of, is_building
from ..house.api import MAX_CELL_SIZE, MIN_CELL_SIZE, House, is_house
from ..kits import kit_kind
from ..terrain import Terrain, is_terrain
from .roots import FORMAT_VERSION, settings_of, write_colors

# Properties that rebuild meshes must not be keyframed: nothing may do that during a render.
STILL: Any = set()

RULE_ITEMS = [
    (name, name.replace("_", " ").title(), description, 1 << place)
    for place, (name, description) in enumerate(RULES.items())
]
WATER_ITEMS = [
    ("POOL", "Pool", "A rounded pool that holds the grid", 0),
    ("SEA", "Sea", "Water as far as the horizon. Use it for one town in a scene", 1),
    ("NONE", "None", "No water, for a scene that has its own", 2),
]


def _refresh(settings: Any, _context: bpy.types.Context) -> None:
    if is_building(settings.id_data):
        building_of(settings.id_data).refresh()


def _reseed(settings: Any, context: bpy.types.Context) -> None:
    if is_house(settings.id_data):
        settings["turn"] = 0  # so that going back to a seed gives the same pieces again
        House(settings.id_data).reroll()
    else:
        _refresh(settings, context)


def _repaint(settings: Any, _context: bpy.types.Context) -> None:
    if is_building(settings.id_data):
        building_of(settings.id_data).repaint()
    elif is_terrain(settings.id_data):
        Terrain(settings.id_data).repaint()


def _take_kit(settings: Any, context: bpy.types.Context) -> None:
    before, settings.kit_name = settings.kit_name, settings.kit.name if settings.kit else ""
    try:
        _refresh(settings, context)
    except StonewrightError as refusal:  # A kit that was chosen in the panel cannot fill the house.
        if settings.kit is None or before == settings.kit_name:
            raise
        settings.kit = bpy.data.collections.get(before)
        settings["kit_refusal"] = str(refusal)
    else:
        settings.pop("kit_refusal", None)


def _load_preset(colors: Any, context: bpy.types.Context) -> None:
    write_colors(colors, PRESETS[colors.preset])
    _repaint(colors, context)


def _color(role: str) -> Any:
    return FloatVectorProperty(
        name=role.replace("_", " ").title(),
        description="A color of the palette. Changing it recolors everything without a rebuild",
        subtype="COLOR_GAMMA",
        min=0,
        max=1,
        default=PRESETS[DEFAULT_PRESET][role],
        options=STILL,
        update=_repaint,
    )


def rule_switches() -> dict[str, Any]:
    """A tick box for each rule, over the `skipped_rules` of the group that holds them."""

    def switch(rule: str, label: str, description: str) -> Any:
        def turn(settings: Any, on: bool) -> None:
            settings.skipped_rules = settings.skipped_rules - {rule} | (set() if on else {rule})

        def is_on(settings: Any) -> bool:
            return rule not in settings.skipped_rules

        return BoolProperty(name=label, description=description, options=STILL, get=is_on, set=turn)

    return {f"use_{item[0].lower()}": switch(*item[:3]) for item in RULE_ITEMS}


class PaletteSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "preset": EnumProperty(
            name="Palette",
            description="Replace all the colors by a ready-made set",
            items=[
                (name, name.title(), MOODS[name], number) for number, name in enumerate(PRESETS)
            ],
            options=STILL,
            update=_load_preset,
        ),
        **{role: _color(role) for role in ROLES},
    }


class RootSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "kind": StringProperty(options={"HIDDEN"}),
        "format_version": IntProperty(options={"HIDDEN"}),
        "palette": PointerProperty(type=PaletteSettings),
        "seed": IntProperty(
            name="Seed",
            description="Reshuffle the windows, roofs and props. The cells stay",
            options=STILL,
            update=_reseed,
        ),
        "skipped_rules": EnumProperty(
            name="Rules Turned Off",
            description="The details that are never added",
            items=RULE_ITEMS,
            options={"ENUM_FLAG"},
            update=_refresh,
        ),
        **rule_switches(),
        "kit": PointerProperty(
            name="Kit",
            description="The artist's modules and props to build with. Empty for the built-in ones",
            type=bpy.types.Collection,
            poll=lambda settings, collection: kit_kind(collection) == settings.kind,
            update=_take_kit,
        ),
        "kit_name": StringProperty(options={"HIDDEN"}),  # to name a kit that has been deleted
        "grass_density": FloatProperty(
            name="Grass",
            description="How thickly grass and flowers grow in gardens",
            default=Style.grass_density,
            min=0,
            max=10,
            soft_max=4,
            options=STILL,
            update=_refresh,
        ),
        "flower_share": FloatProperty(
            name="Flowers",
            description="The share of the plants that are flowers",
            subtype="FACTOR",
            default=Style.flower_share,
            min=0,
            max=1,
            options=STILL,
            update=_refresh,
        ),
        "water": EnumProperty(
            name="Water",
            description="The water that the town stands in",
            items=WATER_ITEMS,
            options=STILL,
            update=_refresh,
        ),
        "cell_size": FloatProperty(
            name="Cell Size",
            description="The width and height of a house's rooms. At 3 m, a door fits a person",
            subtype="DISTANCE",
            default=3.0,
            min=MIN_CELL_SIZE,
            max=MAX_CELL_SIZE,
            soft_min=0.5,
            soft_max=10,
            options=STILL,
            update=_refresh,
        ),
        "wobble": FloatProperty(
            name="Wobble",
            description="How crooked the walls are. A house also grows top-heavy",
            subtype="FACTOR",
            min=0,
            max=1,
            options=STILL,
            update=_refresh,
        ),
        "wobble_scale": FloatProperty(
            name="Wobble Scale",
            description="The floors in one bend: few make a wriggle, and many a slow lean",
            default=Wobble.scale,
            min=MIN_SCALE,
            max=MAX_SCALE,
            options=STILL,
            update=_refresh,
        ),
        "wobble_seed": IntProperty(
            name="Wobble Seed",
            description="Another number bends the walls another way. The pieces stay",
            options=STILL,
            update=_refresh,
        ),
        "glow": FloatProperty(
            name="Glow",
            description="How brightly the windows and lamps shine",
            min=0,
            soft_max=5,
            options=STILL,
            update=_repaint,
        ),
    }


@bpy.app.handlers.persistent
def _repaint_after_undo(*_: object) -> None:
    for obj in bpy.data.objects:
        if (
            (is_building(obj) or is_terrain(obj))
            and obj.is_editable
            and settings_of(obj).format_version <= FORMAT_VERSION
        ):
            restore_pixels(obj, settings_of(obj))


CLASSES = (PaletteSettings, RootSettings)
_AFTER_UNDO = (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post)


def register() -> None:
    bpy.types.Object.stonewright = PointerProperty(type=RootSettings)  # type: ignore[attr-defined]
    for handlers in _AFTER_UNDO:
        handlers.append(_repaint_after_undo)


def unregister() -> None:
    for handlers in _AFTER_UNDO:
        handlers.remove(_repaint_after_undo)
    del bpy.types.Object.stonewright  # type: ignore[attr-defined]
