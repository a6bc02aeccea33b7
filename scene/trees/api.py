"""Trees as Blender data: a few shared meshes for each species, and one material for all."""

import hashlib
from collections.abc import Mapping, Sequence
from math import inf
from typing import TypeAlias

import bpy

from ...geometry import lsystem
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.palette_presets import DEFAULT_PRESET, PRESETS
from ...geometry.core.steps import Steps, between, stepwise
from ...geometry.lsystem import LSystem, grow_tree
from ..common import arguments
from ..common.model_meshes import write_model
from ..common.progress import run_steps
from ..store.materials import MaterialKind, find_material
from ..store.root import RootSettings
from ..store.wrapper import kind_of, link_to_scene
from .painting import MARK, new_foliage
from .texts import read_rules

Species: TypeAlias = str | bpy.types.Text | LSystem

SPECIES = tuple(lsystem.SPECIES)
VARIANTS = 3


@stepwise
def tree_variants(species: Species) -> Steps[list[bpy.types.Object]]:
    """A species' mesh objects, in no scene, in meters and with their feet at the origin.

    They are made once and found again. Rules that leave nothing to chance give just one.
    """
    name, system = _read(species)
    key = hashlib.sha256(system.fingerprint.encode()).hexdigest()[:16]
    marks = [f"{key} {seed}" for seed in range(VARIANTS if system.is_stochastic else 1)]
    # A copy that an artist has put in a scene is theirs, though it carries the mark.
    found = {
        obj[MARK]: obj
        for obj in bpy.data.objects
        if obj.get(MARK) and obj.library is None and not obj.users_scene
    }
    missing = [seed for seed, mark in enumerate(marks) if mark not in found]
    grown = {}
    for seed in missing:
        shares = seed / len(marks), (seed + 1) / len(marks)
        grown[marks[seed]] = yield from between(*shares, grow_tree.steps(system, seed))
    for mark, model in grown.items():
        found[mark] = _new_object(f"{name} {marks.index(mark) + 1}", model)
        found[mark][MARK] = mark
    return [found[mark] for mark in marks]


def add_tree(
    species: Species = "oak",
    *,
    location: Sequence[float] = (0, 0, 0),
    height: float | None = None,
    seed: int = 0,
    scale: float = 1.0,
) -> bpy.types.Object:
    """One tree in the scene, with a mesh of its own. `height` is the species' own if None."""
    name, system = _read(species)
    place = arguments.vector(location, "location")
    scale = arguments.in_range(scale, "scale", 0, inf)
    if height is not None:
        height = arguments.in_range(height, "height", 0.01, 1000)
    model = run_steps(grow_tree.steps(system, arguments.seed(seed), height=height))
    tree = _new_object(name, model)
    tree.location, tree.scale = place.tolist(), (scale,) * 3
    link_to_scene(tree)
    return tree


def species_text(name: str) -> bpy.types.Text:
    """A new text block with a built-in species' rules, to start one's own from."""
    _read(name)
    text = bpy.data.texts.new(f"{name.title()} Rules")
    text.from_string(lsystem.SPECIES[name.lower()])
    text.cursor_set(0)
    return text


def _read(species: Species) -> tuple[str, LSystem]:
    if isinstance(species, LSystem):
        return "Tree", species
    if isinstance(species, bpy.types.Text):
        system = read_rules(species)
        return species.name, system
    if isinstance(species, str) and species.lower() in SPECIES:
        return species.title(), LSystem.from_text(lsystem.SPECIES[species.lower()])
    raise StonewrightError(
        f"There is no species {species!r:.60}. Give one of {', '.join(SPECIES)}, a text block "
        "with rules, or an LSystem."
    )


def _new_object(name: str, model: Mesh) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    write_model(mesh, model, [_foliage()])
    return bpy.data.objects.new(name, mesh)


def _foliage() -> bpy.types.Material:
    return find_material(MaterialKind.FOLIAGE) or new_foliage(_colors_in_use())


def _colors_in_use() -> Mapping[str, Sequence[float]]:
    """The palette of the scene's terrain, town or house, if it has one."""
    for obj in sorted(bpy.context.scene.objects, key=lambda obj: kind_of(obj) != "TERRAIN"):
        if kind_of(obj) in ("TERRAIN", "TOWN", "HOUSE"):
            return RootSettings.of(obj).palette.colors()
    return PRESETS[DEFAULT_PRESET]
