"""Make Ruin: a town or a house as one carvable solid, weathered by the carving kernel."""

from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry import carve
from ...geometry.core import palette
from ...geometry.core.arrays import Floats, owners
from ...geometry.core.errors import StonewrightError
from ...geometry.core.hashing import hash01
from ...geometry.core.mesh import Mesh
from ...geometry.core.solids import Triangles
from ...geometry.core.triangles import shells_of
from ...geometry.ruins.columns import Column, house_columns, town_columns
from ...geometry.ruins.overgrowth import Overgrowth
from ...geometry.ruins.rooms import Rooms
from ...geometry.ruins.skyline import fallen
from ...geometry.styles.harbor.patterns import PATTERNS
from ...shaders.ruin import STONE_PAINT, build_ruin
from ..building.api import Building, building_of, is_building
from ..building.display import progress_bar
from ..carve import models as carvable
from ..carve.target import INTERIOR
from ..common import arguments
from ..common.chunks import Chunks
from ..common.materials import IMAGE, new_material
from ..common.meshes import read_tessellation, read_triangles, read_vectors
from ..common.model_meshes import read_model, write_model
from ..house.api import House
from ..store.materials import MaterialKind, material_kind
from ..store.wrapper import link_to_scene
from ..town.api import Town
from ..town.display import TownDisplay, read_town_wobble
from ..town.stored import read_grid_cache

MAX_CELLS = 10_000
WATER_MARK = "stonewright_ruin_water"

_OUTSIDE, _INSIDE = range(2)
_LAST_ROOF = 0.35  # the weathering at which no roof is left
_BENDS_A_CELL = 3
_STEPS = 64


class _Site(NamedTuple):
    """What differs between towns and houses. Lengths are in cells."""

    columns: list[Column]
    bend: Callable[[Floats], Floats]
    bends_a_cell: int  # how many straight stretches follow a wall up one storey
    ground: float | None  # None on water


def make_ruin(
    building: Building | bpy.types.Object,
    *,
    weathering: float = 0.5,
    seed: int = 0,
    overgrowth: bool = True,
    water: bool = False,
) -> bpy.types.Object:
    """A new mesh object where the building stands, which shows masonry wherever it is carved.

    `weathering` runs from the whole shell at 0 to stumps at 1. `overgrowth` adds rubble, ivy and
    trees, as closed bodies in the same mesh. `water` gives the ruin of a town a copy of the town's
    water, as a child object.
    """
    source = _building(building)
    weathering, seed = arguments.in_range(weathering, "weathering", 0, 1), arguments.seed(seed)
    ruin: Any = source.to_mesh(details=False)
    mesh, unit = ruin.data, source.cell_size
    try:
        mesh.transform(Matrix.Scale(1 / unit, 4))
        if weathering:
            model = _weathered(mesh, _site(source, mesh), weathering, seed, overgrowth)
        else:
            model = read_model(mesh)
    except BaseException:
        bpy.data.batch_remove([ruin, mesh])
        raise
    materials = [_material(source, is_interior=bool(slot)) for slot in (_OUTSIDE, _INSIDE)]
    write_model(mesh, model.at(model.points * unit), materials)
    ruin.name = mesh.name = f"{source.object.name} Ruin"
    ruin[INTERIOR] = materials[_INSIDE]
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


def _site(building: Building, shell: bpy.types.Mesh) -> _Site:
    unit = building.cell_size

    def bend(points: Floats) -> Floats:
        return building.bend(points * unit) / unit

    if isinstance(building, House):
        return _Site(house_columns(building.cells), bend, _BENDS_A_CELL, 0)
    sway, (points, triangles) = read_town_wobble(building.settings), read_triangles(shell)
    straight = Triangles(sway.unbend(points * unit) / unit, triangles)
    columns = town_columns(
        read_grid_cache(building.settings).adjacency, building.cells, straight.tree()
    )
    return _Site(columns, bend, _BENDS_A_CELL if sway else 0, None)


def _weathered(
    mesh: bpy.types.Mesh, site: _Site, weathering: float, seed: int, overgrowth: bool
) -> Mesh:
    _drop_what_floats(mesh)
    if not site.columns:  # nothing but quays
        return read_model(mesh)
    draws = hash01(seed, "roof", [hash(column.storeys) % 2**31 for column in site.columns])
    stands = draws > max(weathering / _LAST_ROOF, draws.min())
    roofed, roofless = (list(compress(site.columns, which)) for which in (stands, ~stands))
    rooms, sky = Rooms(roofless), float(read_triangles(mesh)[0][:, 2].max() + 1)

    def bent(brush: Triangles) -> Triangles:
        return brush._replace(points=site.bend(brush.points))

    with progress_bar(_STEPS, None) as report:
        mason = _Mason(mesh)
        mason.cut([bent(rooms.hollows(sky, 2 + int(sky * site.bends_a_cell)))])
        report(_STEPS // 5)
        mason.cut([bent(opening) for opening in Rooms(site.columns).openings(seed)])
        report(_STEPS * 2 // 5)
        mason.cut([fallen(site.columns, roofed, weathering, seed, sky)])
        report(_STEPS * 4 // 5)
        carvable.write_model(mesh, mason.model)
        model = _repainted(mesh, rooms)
        if not overgrowth:
            return model
        nature = Overgrowth(Triangles(*read_triangles(mesh)).tree(), site.ground, weathering, seed)
        return Mesh.join([model, nature.model(rooms, site.bend)])


class _Mason:
    """Cut after cut on one mesh's arrays. Whatever comes loose has fallen, and is gone."""

    def __init__(self, mesh: bpy.types.Mesh) -> None:
        self.model = carvable.read_model(mesh)
        self._solid = carve.Solid(self.model, read_tessellation(mesh))

    def cut(self, brushes: list[Triangles]) -> None:
        """The brushes must not touch each other. One that cannot cut cleanly is left out."""
        if not brushes:
            return
        try:
            plan = carve.plan_carve(self._solid, carve.Brush(*Triangles.join(brushes)))
        except StonewrightError:
            if half := len(brushes) // 2:
                self.cut(brushes[:half])
                self.cut(brushes[half:])
            return
        if plan:
            plan.pieces.clear()
            self.model = carve.apply(self.model, self._solid, plan, carve.Interior(_INSIDE)).model


def _drop_what_floats(mesh: bpy.types.Mesh) -> None:
    """Stilts have rotted, and what stood on them is gone, unless nothing else is there."""
    points, triangles = read_triangles(mesh)
    bodies = shells_of(triangles, len(points))
    feet = np.full(bodies.max() + 1, np.inf)
    np.minimum.at(feet, bodies, points[triangles, 2].min(axis=1))
    whole = read_model(mesh)
    stands = np.zeros(len(whole.sizes), bool)
    stands[owners(whole.sizes - 2)] = feet[bodies] < feet.min() + 0.4
    model = whole.only(stands)
    model.slots[:] = _OUTSIDE
    write_model(mesh, model, [])


def _repainted(mesh: bpy.types.Mesh, rooms: Rooms) -> Mesh:
    """Cut faces get the palette's stone, and floors its lawn."""
    model = read_model(mesh)
    is_cut = model.slots == _INSIDE
    heights = read_vectors(mesh.polygons, "center")[:, 2]
    is_floor = is_cut & (read_vectors(mesh.polygon_normals, "vector")[:, 2] > 0.95)
    is_floor &= np.abs(heights[:, None] - np.unique(rooms.floors)).min(axis=1) < 0.04
    paints = np.repeat(np.where(is_floor, palette.LAWN, STONE_PAINT), model.sizes)
    cut_corners = np.repeat(is_cut, model.sizes)
    model.uvs[cut_corners] = palette.uvs_of(paints[cut_corners])
    model.slots[is_floor] = _OUTSIDE
    model.smooth[:] = False
    return model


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
    build = partial(build_ruin, image=image, unit=unit, patterns=PATTERNS, is_interior=is_interior)
    kind = MaterialKind.RUIN_STONE if is_interior else MaterialKind.RUIN_PLASTER
    material = new_material(name, build, kind, patterns=PATTERNS, unit=unit)
    material.diffuse_color = (*np.power(building.settings.palette.colors()["ashlar"], 2.2), 1)
    return material
