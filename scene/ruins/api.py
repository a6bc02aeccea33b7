"""Make Ruin: a town or a house as one carvable solid, weathered by the carving kernel."""

from functools import partial
from typing import Any

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.ruins.carver import INSIDE, OUTSIDE
from ...shaders.ruin import build_ruin
from ..building.api import Building, building_of, is_building
from ..carve.cut import INTERIOR
from ..common import arguments
from ..common.chunks import Chunks
from ..common.materials import IMAGE, new_material
from ..common.model_meshes import write_model
from ..common.progress import Progress, run_steps
from ..store.materials import MaterialKind, material_kind
from ..store.wrapper import in_own_scene, link_to_scene
from ..town.api import Town
from ..town.display import TownDisplay
from .weathering import weathered

MAX_CELLS = 10_000
WATER_MARK = "stonewright_ruin_water"


def make_ruin(
    building: Building | bpy.types.Object,
    *,
    weathering: float = 0.5,
    seed: int = 0,
    overgrowth: bool = True,
    water: bool = False,
    progress: Progress | None = None,
) -> bpy.types.Object:
    """A new mesh object where the building stands, which shows masonry wherever it is carved.

    `weathering` runs from the whole shell at 0 to stumps at 1. `overgrowth` adds rubble, ivy and
    trees, as closed bodies in the same mesh. `water` gives the ruin of a town a copy of the town's
    water, as a child object. `progress` is called with the share of the work that is done.
    """
    source = _building(building)
    weathering, seed = arguments.in_range(weathering, "weathering", 0, 1), arguments.seed(seed)
    model = run_steps(weathered(source, weathering, seed, overgrowth), progress)
    with in_own_scene(source.object):
        materials = [_material(source, is_interior=bool(slot)) for slot in (OUTSIDE, INSIDE)]
        ruin = source._new_object("Ruin", partial(write_model, model=model, materials=materials))
        ruin[INTERIOR] = materials[INSIDE]
        if water and isinstance(source, Town):
            _add_water(ruin, source)
    return ruin


def is_ruin(obj: Any) -> bool:
    return obj is not None and material_kind(obj.get(INTERIOR)) == MaterialKind.RUIN_STONE


def _building(building: Any) -> Building:
    if not isinstance(building, Building):
        try:
            if not is_building(building):
                name = getattr(building, "name", building)
                raise StonewrightError(f'"{name!s:.60}" is not a town or a house. Pass one.')
        except ReferenceError:
            raise StonewrightError("That object was deleted. Pass a town or a house.") from None
        building = building_of(building)
    name, count = building.object.name, len(building.cells)
    if not count:
        raise StonewrightError(f'"{name}" has no cells. Build something first.')
    if count > MAX_CELLS:
        raise StonewrightError(
            f'"{name}" has {count:,} cells, past the limit of {MAX_CELLS:,} for one ruin. '
            "Duplicate it, and clear a part of each copy."
        )
    return building


def _add_water(ruin: bpy.types.Object, town: Town) -> None:
    for model, material in TownDisplay(town.object, town.settings).scenery():
        mesh = bpy.data.meshes.new(f"{ruin.name} Water")
        write_model(mesh, model, [material])
        water = bpy.data.objects.new(mesh.name, mesh)
        water.parent, water.hide_select, water[WATER_MARK] = ruin, True, True
        link_to_scene(water)


def _material(building: Building, *, is_interior: bool) -> bpy.types.Material:
    name = f"{building.object.name} Ruin {'Stone' if is_interior else 'Plaster'}"
    image, unit = Chunks(building.object).materials[IMAGE], building.cell_size
    patterns = building._display().patterns
    build = partial(build_ruin, image=image, unit=unit, patterns=patterns, is_interior=is_interior)
    kind = MaterialKind.RUIN_STONE if is_interior else MaterialKind.RUIN_PLASTER
    material = new_material(name, build, kind, patterns=patterns, unit=unit)
    material.diffuse_color = (*np.power(building.settings.palette.colors()["ashlar"], 2.2), 1)
    return material
