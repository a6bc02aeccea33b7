"""The schema of a root object: a town, a house, a terrain or a boss, as `object.stonewright`."""

from typing import Any

import bpy

from ...geometry.core.palette import ROLES, Color
from ...geometry.core.palette_presets import DEFAULT_PRESET, MOODS, PRESETS
from ...geometry.core.wobble import MAX_SCALE, MIN_SCALE, Wobble
from ...geometry.town.options import TownOptions
from .cells import StoredCells
from .choices import StoredChoices
from .house import StoredPieces
from .kits import kit_kind
from .rules import RULE_ITEMS, RuleSwitches
from .schema import Schema, Versioned, field, hidden
from .town import StoredFoundation, StoredGrid, StoredLane
from .transforms import StoredStand, StoredTransform
from .updates import Signal

MIN_CELL_SIZE, MAX_CELL_SIZE = 0.001, 1000.0
WATER_ITEMS = [
    ("POOL", "Pool", "A rounded pool that holds the grid", 0),
    ("SEA", "Sea", "Water as far as the horizon. Use it for one town in a scene", 1),
    ("NONE", "None", "No water, for a scene that has its own", 2),
]

shape_changed: Signal["RootSettings"] = Signal()
seed_changed: Signal["RootSettings"] = Signal()
kit_changed: Signal["RootSettings"] = Signal()
colors_changed: Signal["RootSettings"] = Signal()


def _send_colors(palette: "PaletteSettings", _context: object) -> None:
    colors_changed.send(RootSettings.of(palette.id_data))


def _load_preset(palette: "PaletteSettings", context: object) -> None:
    palette.set_quietly(**PRESETS[palette.preset])
    _send_colors(palette, context)


def _color(role: str) -> Any:
    return field(
        role.replace("_", " ").title(),
        "A color of the palette. Changing it recolors everything without a rebuild",
        subtype="COLOR_GAMMA",
        min=0,
        max=1,
        default=PRESETS[DEFAULT_PRESET][role],
        update=_send_colors,
    )


class PaletteSettings(Schema):
    """A preset, and a color named after each of the palette's roles."""

    preset: str = field(
        "Palette",
        "Replace all the colors by a ready-made set",
        items=[(name, name.title(), MOODS[name], number) for number, name in enumerate(PRESETS)],
        update=_load_preset,
    )
    MORE_FIELDS = {role: (Color, _color(role)) for role in ROLES}

    def colors(self) -> dict[str, Color]:
        return {role: getattr(self, role)[:] for role in ROLES}


class RootSettings(Versioned, RuleSwitches):
    """Changing a field that the sidebar shows updates the town or house at once."""

    STORED_AS = bpy.types.Object, "stonewright"

    kind: str = hidden()  # such as "TOWN"
    cell_table: StoredCells = hidden()
    town_grid: StoredGrid = hidden()
    foundation: StoredFoundation = hidden()
    choices: StoredChoices = hidden()
    lane: StoredLane = hidden()
    house_pieces: StoredPieces = hidden()
    clearing: str = hidden()  # the name of the terrain's clearing that it stands in
    stand: StoredStand = hidden()
    last_transform: StoredTransform = hidden()
    kit_name: str = hidden()  # to name a kit that has been deleted
    kit_refusal: str = hidden()  # why the kit that was last chosen could not be used

    palette: PaletteSettings = field()
    seed: int = field(
        "Seed", "Reshuffle the windows, roofs and props. The cells stay", update=seed_changed
    )
    skipped_rules: set[str] = field(
        "Rules Turned Off",
        "The details that are never added",
        items=RULE_ITEMS,
        update=shape_changed,
    )
    kit: bpy.types.Collection | None = field(
        "Kit",
        "The artist's modules and props to build with. Empty for the built-in ones",
        poll=lambda settings, collection: kit_kind(collection) == settings.kind,
        update=kit_changed,
    )
    grass_density: float = field(
        "Grass",
        "How thickly grass and flowers grow in gardens",
        default=TownOptions.grass_density,
        min=0,
        max=10,
        soft_max=4,
        update=shape_changed,
    )
    flower_share: float = field(
        "Flowers",
        "The share of the plants that are flowers",
        subtype="FACTOR",
        default=TownOptions.flower_share,
        min=0,
        max=1,
        update=shape_changed,
    )
    water: str = field(
        "Water", "The water that the town stands in", items=WATER_ITEMS, update=shape_changed
    )
    cell_size: float = field(
        "Cell Size",
        "The width and height of a house's rooms. At 3 m, a door fits a person",
        subtype="DISTANCE",
        default=3.0,
        min=MIN_CELL_SIZE,
        max=MAX_CELL_SIZE,
        soft_min=0.5,
        soft_max=10,
        update=shape_changed,
    )
    wobble: float = field(
        "Wobble",
        "How crooked the walls are. A house also grows top-heavy",
        subtype="FACTOR",
        min=0,
        max=1,
        update=shape_changed,
    )
    wobble_scale: float = field(
        "Wobble Scale",
        "The floors in one bend: few make a wriggle, and many a slow lean",
        default=Wobble.scale,
        min=MIN_SCALE,
        max=MAX_SCALE,
        update=shape_changed,
    )
    wobble_seed: int = field(
        "Wobble Seed",
        "Another number bends the walls another way. The pieces stay",
        update=shape_changed,
    )
    glow: float = field(
        "Glow", "How brightly the windows and lamps shine", min=0, soft_max=5, update=colors_changed
    )

    def read_wobble(self) -> Wobble:
        return Wobble(self.wobble, self.wobble_scale, self.wobble_seed)
