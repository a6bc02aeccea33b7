"""Stonewright: towns, carving and landscapes for Blender. This module is the public API."""

from .registry import register, unregister  # isort: skip  (first: bpy provides bmesh and mathutils)
from .geometry.core.errors import StonewrightError, StonewrightWarning
from .geometry.core.memory import guard_names as _guard_names
from .geometry.grid import Grid
from .geometry.lsystem import LSystem
from .scene.boss import Boss, Fight
from .scene.building.api import Hit
from .scene.carve import (
    Cut,
    carve_brush,
    carve_dent,
    carve_wedge,
    carving,
    fracture,
    let_fall,
    make_rigid,
    slice_plane,
)
from .scene.export import export
from .scene.export.godot_project import export_godot_project
from .scene.grid.api import make_grid
from .scene.house.api import House
from .scene.kits import Kit
from .scene.look import Look, apply_look, remove_look
from .scene.ruins.api import make_ruin
from .scene.terrain import Terrain
from .scene.terrain.paths import River, Road
from .scene.town.api import Town
from .scene.trees.api import add_tree, species_text
from .scene.world.landscapes import add_terrain
from .scene.world.palettes import share_palette
from .scene.world.placement import place
from .scene.world.towns import add_town

__all__ = [
    "Boss",
    "Cut",
    "Fight",
    "Grid",
    "Hit",
    "House",
    "Kit",
    "LSystem",
    "Look",
    "River",
    "Road",
    "StonewrightError",
    "StonewrightWarning",
    "Terrain",
    "Town",
    "add_terrain",
    "add_town",
    "add_tree",
    "apply_look",
    "carve_brush",
    "carve_dent",
    "carve_wedge",
    "carving",
    "export",
    "export_godot_project",
    "fracture",
    "let_fall",
    "make_grid",
    "make_rigid",
    "make_ruin",
    "place",
    "register",
    "remove_look",
    "share_palette",
    "slice_plane",
    "species_text",
    "unregister",
]

_guard_names(globals(), __all__)
