"""Reads what a file holds through RNA and the public API, never through ID properties.

Facts map a name, such as "Port: cells", to numbers, text and lists of them. They leave out the
details of built meshes, which a release may improve.
"""

from contextlib import suppress
from itertools import repeat

import bpy
import numpy as np
import stonewright as sw
from mathutils.bvhtree import BVHTree
from releases import BOOKKEEPING

_DECIMALS = 4
_FRAMES_A_CELL = 48  # time for a cell to grow to its full size


def wrapped(*classes):
    """The things in the scene that are of some classes, such as `sw.Town`, in order of name."""
    things = []
    for obj in sorted(bpy.context.scene.objects, key=lambda obj: obj.name):
        for wrapper in classes:
            with suppress(sw.StonewrightError):
                things.append(wrapper(obj))
    return things


def is_in_kit(obj):
    return obj.is_property_set("stonewright_part") and bool(obj.stonewright_part.role)


def object_facts():
    """The facts about the scene's objects and their kits. These come along on append and link."""
    found = {}
    for obj in bpy.context.scene.objects:
        found |= _stored(obj)
        if obj.type == "MESH" and not is_in_kit(obj):
            found[f"{obj.name}: faces"] = len(obj.data.polygons)
    readers = {sw.Town: _town, sw.House: _house, sw.Terrain: _terrain, sw.Boss: _boss}
    for thing in wrapped(*readers):
        found |= named(thing.object.name, readers[type(thing)](thing))
        if kit := getattr(thing, "kit", None):
            found |= _stored(kit.collection) | named(kit.collection.name, _kit(kit))
    return found


def scene_facts(scene):
    found = _stored(scene, even_unset=True)
    if scene.stonewright_look.world:
        found["Scene: hour"] = plain(sw.Look(scene).hour)
    return found


def order_facts():
    """For each cell of each building, the step at which a time-lapse first shows it."""
    found, scene = {}, bpy.context.scene
    for building in wrapped(sw.Town, sw.House):
        cells, first = sorted(building.cells), {}
        # A quay's own center is level with the water.
        centers = building.cell_centers(cells) + (0, 0, building.cell_size / 10)
        lapse = building.bake_timelapse(frames=len(cells) * _FRAMES_A_CELL, ripples=False)
        for step in range(1, len(cells) + 1):
            scene.frame_set((step + 1) * _FRAMES_A_CELL - 2)
            tree = BVHTree.FromObject(lapse, bpy.context.evaluated_depsgraph_get())
            for cell, center in zip(cells, centers, strict=True):
                if _is_inside(tree, center):
                    first.setdefault(cell, step)
        bpy.data.objects.remove(lapse)
        found[f"{building.object.name}: order"] = [first.get(cell) for cell in cells]
    return found


def differences(recorded, found, tolerance):
    """A message for each recorded fact that is not among those found. New facts do no harm."""
    return [
        f"{name} was {old!r:.400}, and is {found.get(name, 'gone')!r:.400}"
        for name, old in recorded.items()
        if name not in found or not _is_close(old, found[name], tolerance)
    ]


def named(owner, values):
    return {f"{owner}: {name}": plain(value) for name, value in values.items()}


def plain(value):
    """A value as JSON can keep it."""
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, float):
        return round(value, _DECIMALS)
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, dict):
        return plain(sorted(value.items()))
    return [
        plain(each) for each in (sorted(value) if isinstance(value, set | frozenset) else value)
    ]


def bounds(points):
    return [np.min(points, axis=0), np.max(points, axis=0)] if len(points) else []


def positions(mesh):
    points = np.empty(len(mesh.vertices) * 3, np.float32)
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)


def _is_inside(tree, point):
    """Whether most level rays from a point meet the back of a face."""
    rays = [(np.cos(angle), np.sin(angle), 0) for angle in range(25)]
    normals = [tree.ray_cast(point, ray)[1] for ray in rays]
    backs = [normal.dot(ray) > 0 for normal, ray in zip(normals, rays, strict=True) if normal]
    return sum(backs) > len(rays) / 2


def _is_close(old, new, tolerance):
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_is_close, old, new, repeat(tolerance)))
    if isinstance(old, float) and isinstance(new, int | float):
        return abs(old - new) < tolerance
    return old == new


def _stored(block, *, even_unset=False):
    """Every RNA property that the extension keeps on a data-block."""
    found = {}
    for field in block.bl_rna.properties:
        name = field.identifier
        if name.startswith("stonewright") and (even_unset or block.is_property_set(name)):
            found |= _values(name, getattr(block, name))
    return named("Scene" if isinstance(block, bpy.types.Scene) else block.name, found)


def _values(path, value):
    if isinstance(value, bpy.types.PropertyGroup):
        names = {field.identifier for field in value.bl_rna.properties} - BOOKKEEPING - {"rna_type"}
        found, inner = {}, {f"{path}.{name}": getattr(value, name) for name in names}
    elif isinstance(value, bpy.types.bpy_prop_collection):
        found = {f"len({path})": len(value)}
        inner = {f"{path}[{index}]": item for index, item in enumerate(value)}
    else:
        return {path: value}
    for inner_path, inner_value in inner.items():
        found |= _values(inner_path, inner_value)
    return found


def _building(building):
    shell = building.to_mesh(details=False)
    box = bounds(positions(shell.data))
    bpy.data.batch_remove([shell, shell.data])
    return {
        "cells": dict(building.cells),
        "cell centers": building.cell_centers(sorted(building.cells)),
        "palette": building.palette,
        "kit": building.kit and building.kit.collection,
        "matrix": building.matrix,
        "shell's bounds": box,
    }


def _town(town):
    grid = town.grid
    members = ("vertices", "triangles", "outer", "edge_length", "irregularity", "seed")
    found = {f"grid.{name}": getattr(grid, name) for name in members}
    return _building(town) | found | {"grid.outline": [grid.outline.rings, grid.outline.holes]}


def _house(house):
    pieces = sorted((each.cell, each.name, each.rotation, each.pinned) for each in house.pieces)
    return _building(house) | {"pieces": pieces}


def _terrain(terrain):
    return {
        "heights": terrain.ground.heights,
        "height at a point": terrain.height_at([(9, 21)]),
        "water level": terrain.water_level,
        "road": terrain.road,
        "trees": terrain.trees,
        "tree count": terrain.tree_count,
        "clearings": {
            name: [each.outline, each.radius, each.level, each.shoulder, each.fills]
            for name, each in terrain.clearings.items()
        },
    }


def _boss(boss):
    members = ("health", "part_health", "lost_parts", "state", "is_defeated", "rig")
    debris = {obj.name for obj in boss.debris}
    return {name: getattr(boss, name) for name in members} | {"debris": debris}


def _kit(kit):
    found = {"changed": kit.changed, "skipped rules": kit.skipped_rules}
    for name in kit.changed:
        variants = (kit.modules | kit.props)[name]
        found[name] = [[obj, kit.weight(obj)] for obj in variants]
        if kit.settings.kind == "HOUSE":
            found[f"marks of {name}"] = [kit.marks(obj) for obj in variants]
    return found
