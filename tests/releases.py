"""What each release has promised: its script, its names, and the files that it saved."""

import inspect
import runpy
from dataclasses import fields, is_dataclass

import bpy
import stonewright as sw
from root_package import ROOT
from stonewright.scene.storage import kind_of

PROMISES = ROOT / "tests" / "promises"


def parts_of(release):
    names = runpy.run_path(str(PROMISES / release / "script.py"))
    return {name: each for name, each in names.items() if inspect.isfunction(each)}


def public_names():
    """One line for each function, argument, member, operator, property and enum item."""
    names = set()
    for name in sw.__all__:
        thing = getattr(sw, name)
        names |= _with_arguments(name, thing)
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            members = [field.name for field in fields(thing)] if is_dataclass(thing) else []
            for member in (each for each in (*dir(thing), *members) if not each.startswith("_")):
                names |= _with_arguments(f"{name}.{member}", getattr(thing, member, None))
    for name in dir(bpy.ops.stonewright):
        names |= _properties(f"ops.{name}", getattr(bpy.ops.stonewright, name).get_rna_type())
    for owner in (bpy.types.Object, bpy.types.Collection, bpy.types.Scene):
        for group in owner.bl_rna.properties:
            if group.identifier.startswith("stonewright") and group.type == "POINTER":
                names |= _properties(f"{owner.__name__}.{group.identifier}", group.fixed_type)
    return names


def facts():
    """What the open file holds, as JSON can keep it."""
    found = {}
    for obj in bpy.context.scene.objects:
        if (kind := kind_of(obj)) in ("TOWN", "HOUSE"):
            building = getattr(sw, kind.title())(obj)
            found[obj.name] = [
                sorted(building.cells.items()),
                [round(sum(color), 3) for color in building.palette],
                building.kit and building.kit.changed,
                [
                    [piece.name, piece.cell, piece.pinned]
                    for piece in getattr(building, "pieces", ())
                ],
            ]
        elif kind == "TERRAIN":
            terrain = sw.Terrain(obj)
            height = round(float(terrain.height_at([(9, 21)])[0]), 2)
            found[obj.name] = [
                height,
                len(terrain.road),
                terrain.tree_count,
                len(terrain.clearings),
            ]
        elif kind == "BOSS":
            boss = sw.Boss(obj)
            found[obj.name] = [round(boss.health, 3), boss.state, list(boss.part_health)]
        elif obj.type == "MESH" and not obj.stonewright_part.role:
            found[obj.name] = len(obj.data.polygons)
    if bpy.context.scene.stonewright_look.world:
        found["hour"] = sw.Look(bpy.context.scene).hour
    return found


def _with_arguments(name, thing):
    arguments = inspect.signature(thing).parameters.values() if inspect.isroutine(thing) else ()
    return {name} | {
        f"{name}({'*' if each.kind == each.KEYWORD_ONLY else place} {each.name})"
        for place, each in enumerate(arguments)
    }


def _properties(name, struct):
    names = {name}
    for field in struct.properties:
        if field.identifier not in ("rna_type", "name"):
            names.add(f"{name}.{field.identifier}")
            items = getattr(field, "enum_items", ())
            names |= {f"{name}.{field.identifier} = {item.identifier}" for item in items}
    return names
