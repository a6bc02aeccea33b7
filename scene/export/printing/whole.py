"""A whole print: the closed bodies of every object, fused into one solid."""

from typing import Any

import numpy as np

from ....geometry.core import solids
from ....geometry.core.arrays import Floats, transformed
from ....geometry.core.mesh import Mesh
from ....geometry.core.steps import Steps, between
from ....geometry.core.triangles import shells_of
from ...building.api import building_of, is_building
from ...building.whole import require_at_most
from ...carve.transforms import world_matrix
from ...ruins.api import is_ruin
from ...terrain import Terrain, is_terrain
from ..animation.motion import is_keyed_hidden
from ..limits import MAX_FUSED
from ..options import ExportOptions
from ..scratch import ScratchData
from . import buildings, meshes, supports, terrains
from .fusing import union

# Shares of the print's size.
_FINEST_VOXEL = 1 / 2400  # of a building in a world
_SHEET = 1 / 160  # the thickness that a sheet gets
_PLATE_MARGIN, _PLATE_THICKNESS, _SUNK_IN_PLATE = 0.04, 0.02, 0.006
_SUNK_IN_GROUND = 1e-4  # so that what stands exactly on the ground overlaps it
_CRUMB = 0.01


def print_of(
    sources: list[Any], shift: Floats, scratch: ScratchData, options: ExportOptions
) -> Steps[Mesh | None]:
    """The triangles of an STL, at its size. None if nothing has a face."""
    shown = [obj for obj in sources if _shows_something(obj)]
    places: dict[Any, Floats] = {obj: shift @ world_matrix(obj) for obj in shown}
    is_fused = options.base or any(is_building(o) or is_terrain(o) or is_ruin(o) for o in shown)
    solid: Mesh | None
    if len(shown) == 1 and is_building(only := shown[0]):
        solid = yield from buildings.solid_of(building_of(only), scratch, options)
        solid = solid.moved(places[only])
    elif shown and is_fused:
        solid = yield from _fused(places, scratch, options)
    else:
        solid = yield from _unchanged(places, scratch, options)
    if solid is None:
        return None
    if options.size:
        solid = solid.at(solid.points * (options.size / _size_of(solid)))
    return solids.with_distinct_points(solid) if is_fused else solid


def _shows_something(obj: Any) -> bool:
    if obj.type == "CAMERA" or is_keyed_hidden(obj):
        return False
    return not is_building(obj) or bool(building_of(obj).cells)


def _size_of(mesh: Mesh) -> float:
    return float(np.ptp(mesh.points, axis=0).max())


def _unchanged(
    places: dict[Any, Floats], scratch: ScratchData, options: ExportOptions
) -> Steps[Mesh | None]:
    found = []
    for done, (obj, place) in enumerate(places.items()):
        yield done / len(places)
        parts = yield from meshes.shapes_of(obj, scratch, options)
        found += [mesh.moved(place @ each) for mesh, inner in parts for each in inner]
    return Mesh.join(found) if found else None


def _fused(
    places: dict[Any, Floats], scratch: ScratchData, options: ExportOptions
) -> Steps[Mesh | None]:
    things = yield from between(0, 0.5, _bodies_of_each(places, scratch, options))
    if not things:
        return None
    # Blender's points have 32 bits, which are not enough far from the origin.
    middle = next(iter(things.values())).points[0].astype(float)
    bodies = Mesh.join([each.at(each.points - middle) for each in things.values()])
    advice = "Turn Details off, or print fewer things at once"
    require_at_most(len(bodies.sizes), MAX_FUSED, "This print", "one solid", advice)
    size, has_ground = _size_of(bodies), any(map(is_terrain, things))
    crumb = min(_CRUMB * size, *(_size_of(each) / 2 for each in things.values()))
    floor = min(_floor_of(obj, things[obj], places[obj], size) for obj in things) - middle[2]
    bottom = min(float(bodies.points[:, 2].min()) - _SUNK_IN_PLATE * size, floor)
    bottom = min(bottom, floor - _PLATE_THICKNESS * size)
    plate = supports.plate(bodies.points, bottom, floor, _PLATE_MARGIN * size)
    is_one = not shells_of(bodies.triangles, len(bodies.points)).any()
    has_plate = not has_ground and (options.base or not is_one)
    del things
    yield 0.5
    if has_plate or not is_one:
        bodies = union([bodies, plate] if has_plate else [bodies], scratch)
    yield 0.75
    main, *loose = _worth_printing(bodies, crumb)
    if loose:
        yield 0.8
        posts, needs_plate = supports.posts_under([main, *loose], (bottom + floor) / 2, size)
        parts = [main, *loose, *posts, *[plate] * (needs_plate and not has_plate)]
        yield 0.85
        main = max(_worth_printing(union(parts, scratch), crumb), key=solids.volume_of)
    return main.at(main.points + middle)


def _bodies_of_each(
    places: dict[Any, Floats], scratch: ScratchData, options: ExportOptions
) -> Steps[dict[Any, Mesh]]:
    """The closed bodies of each object that has some, where they stand."""
    grounds = {obj: np.linalg.norm(places[obj][:3, 0]) for obj in places if is_terrain(obj)}
    land = max((Terrain(obj).ground.size * scale for obj, scale in grounds.items()), default=0.0)
    spread = np.ptp([place[:3, 3] for place in places.values()], axis=0).max()
    size = max([land, spread, *(max(obj.dimensions) for obj in places if obj.type == "MESH")])
    found: dict[Any, Mesh] = {}
    for done, obj in enumerate(sorted(places, key=is_terrain)):
        place = places[obj].copy()
        scale = max(float(np.linalg.norm(place[:3, :3], 2)), 1e-12)
        steps: Steps[Mesh | None]
        if is_terrain(obj):
            inverse, others = np.linalg.pinv(place), [o for o in found if not is_terrain(o)]
            lows = [transformed(found[o].points, inverse)[:, 2].min() for o in others]
            steps = terrains.bodies_of(Terrain(obj), lows, options)
        else:
            place[2, 3] -= _SUNK_IN_GROUND * land
            if is_building(obj):
                voxel = _FINEST_VOXEL * land / scale
                steps = buildings.bodies_of(building_of(obj), voxel, scratch, options)
            else:
                sheet = _SHEET * size / scale
                steps = meshes.bodies_of(obj, sheet, scratch, options, in_world=bool(grounds))
        if bodies := (yield from between(done / len(places), (done + 1) / len(places), steps)):
            found[obj] = bodies.moved(place)
    return found


def _floor_of(obj: Any, bodies: Mesh, place: Floats, size: float) -> float:
    """The height of a plate under an object. A building's origin is at its water or ground."""
    low = float(bodies.points[:, 2].min())
    if is_building(obj) or is_ruin(obj):
        return max(low, place[2, 3]) + _SUNK_IN_PLATE * size / 6
    return low + _SUNK_IN_PLATE * min(size, 10 * float(np.ptp(bodies.points[:, 2])))


def _worth_printing(fused: Mesh, crumb: float) -> list[Mesh]:
    """The bodies of a union, without cavities and crumbs."""
    shells = solids.split_shells(fused)
    return [each for each in shells if _size_of(each) >= crumb and solids.volume_of(each) > 0]
