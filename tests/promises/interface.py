"""Describes all that a script can call, read or set, and finds what would break an older script.

An interface maps a name, such as "Town.create(seed)" or "Object.stonewright.palette.trim", to its
traits. `_STILL_HOLDS` says how each trait may change.
"""

import argparse
import inspect
import runpy
from collections.abc import Mapping
from contextlib import suppress
from unittest.mock import patch

import bpy
import numpy as np
import stonewright as sw
from mathutils import Vector
from releases import BOOKKEEPING

_KINDS = (bool, int, float, str, tuple, list, frozenset, Mapping, np.ndarray, Vector)
_PROTOCOLS = ("__enter__", "__exit__")
_STORAGE_FORMS = {"<marks>.text"}

# Any other trait must stay equal.
_STILL_HOLDS = {
    "min": lambda old, new: new <= old,
    "max": lambda old, new: new >= old,
    "required": lambda old, new: set(new) <= set(old),
    "bases": lambda old, new: set(new) >= set(old),
    "choices": lambda old, new: set(new) >= set(old),
    "fields": lambda old, new: new[: len(old)] == old,
    "numbers": lambda old, new: new.items() >= old.items(),
}


def interface():
    """The present interface. It builds a few things in the open file, to look into results."""
    found = {}
    for name in sw.__all__:
        found |= _exported(name, getattr(sw, name))
    for name, result in _results().items():
        for member, traits in _data_members(name, result).items():
            found[member] = found.get(member, {}) | traits
    for name in dir(bpy.ops.stonewright):
        found[f"ops.{name}"] = {}
        for field in getattr(bpy.ops.stonewright, name).get_rna_type().properties:
            found |= _property(f"ops.{name}", field)
    for owner in bpy.types.ID.__subclasses__():
        for field in owner.bl_rna.properties:
            if field.identifier.startswith("stonewright"):
                found |= _property(owner.__name__, field)
    return found | _command("python -m stonewright", _parser())


def breaks(promised, present):
    """A message for each promise that the present interface does not keep."""
    messages = []
    for name, traits in promised.items():
        if name not in present:
            messages.append(f"{name} is gone")
            continue
        for trait, old in traits.items():
            holds = _STILL_HOLDS.get(trait, lambda old, new: old == new)
            new = present[name].get(trait)
            if trait not in present[name] or not holds(old, new):
                messages.append(f"{name}: {trait} was {old!r}, and is {new!r}")
    return messages


def _exported(name, thing):
    if not inspect.isclass(thing):
        return _function(name, thing)
    if issubclass(thing, Exception):
        return {name: {"bases": [base.__name__ for base in thing.__mro__]}}
    found = _function(name, thing)
    for member in dir(thing):
        value = getattr(thing, member)
        if member.startswith("_") and member not in _PROTOCOLS:
            continue
        if inspect.isroutine(value):
            found |= _function(f"{name}.{member}", value)
        elif isinstance(value, property):
            found[f"{name}.{member}"] = {"is_settable": True} if value.fset else {}
        else:
            found[f"{name}.{member}"] = {"value": value} if isinstance(value, str) else {}
    return found


def _function(name, function):
    found = {name: {"required": []}}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind)
        traits = found[f"{name}({stars or each.name})"] = {}
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            traits["place"] = place
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            traits["is_named"] = True
        if each.default is not each.empty:
            traits["default"] = repr(each.default)
        elif not stars:
            found[name]["required"].append(each.name)
    return found


def _results():
    """One of each thing that the API gives. Those whose class is not exported are in brackets."""
    grid = sw.make_grid([(-9, -9), (9, -9), (9, 9), (-9, 9)])
    town, house = sw.Town.create(grid), sw.House.create(wobble=0)
    house.add((0, 0, 0))
    hit = house.raycast((1.5, 1.5, 30), (0, 0, -1))
    kit = sw.Kit.create(house)
    kit.modules["turret"][0].scale *= 100
    terrain = sw.Terrain.create(size=60, resolution=4)
    terrain.set_clearing("camp", [(0, 0)], radius=5)
    bpy.ops.mesh.primitive_cube_add()
    cut = sw.slice_plane(bpy.context.object, (0, 0, 0.5), (0, 0, 1))
    boss = sw.Boss.create(bpy.context.object)
    look = sw.apply_look(bpy.context.scene, clouds=0)
    system = sw.LSystem("F(1)", ["F(x) -> F(x) F(x)"])
    with sw.Fight(boss) as fight:
        exported = (grid, town, house, hit, kit, terrain, cut, boss, look, system, fight)
    return {type(each).__name__: each for each in exported} | {
        "<clearing>": terrain.clearings["camp"],
        "<daylight>": look.daylight,
        "<ground>": terrain.ground,
        "<marks>": kit.marks("round window"),
        "<outline>": grid.outline,
        "<piece>": hit.piece,
        "<problem>": kit.check()[0],
    }


def _data_members(name, result):
    """The fields, properties and instance attributes of an object, each with its kind of value."""
    found = {name: {"fields": list(result._fields)}} if isinstance(result, tuple) else {}
    for member in dir(result):
        if member.startswith("_") or f"{name}.{member}" in _STORAGE_FORMS:
            continue
        if not inspect.isroutine(value := getattr(result, member)):
            kinds = [kind.__name__ for kind in _KINDS if isinstance(value, kind)]
            found[f"{name}.{member}"] = {"kind": kinds[0]} if kinds else {}
    return found


def _property(owner, field):
    """An RNA property, and every property inside it."""
    name = f"{owner}.{field.identifier}"
    if field.identifier == "rna_type":
        return {}
    if field.identifier in BOOKKEEPING:
        return {name: {}} if owner.count(".") == 1 else {}
    traits = {"type": field.type}
    found = {name: traits}
    if field.type in ("POINTER", "COLLECTION"):
        if _is_group(field.fixed_type):
            for inner in field.fixed_type.properties:
                found |= _property(name, inner)
        else:
            traits["target"] = field.fixed_type.identifier
    elif field.type == "ENUM":
        # Files and keymaps store an item's number, and a set of items as the sum of theirs.
        traits["numbers"] = {item.identifier: item.value for item in field.enum_items}
        if field.enum_items:  # A list that a function makes has none here.
            traits["default"] = sorted(field.default_flag) if field.is_enum_flag else field.default
    elif getattr(field, "array_length", 0):
        traits["default"] = np.round(np.array(field.default_array, float), 6).ravel().tolist()
    else:
        traits["default"] = round(field.default, 6) if field.type == "FLOAT" else field.default
    if field.type in ("INT", "FLOAT"):
        traits |= {"min": field.hard_min, "max": field.hard_max}
    if not field.is_readonly:
        traits["is_settable"] = True
    return found


def _is_group(struct):
    return struct is not None and (struct.identifier == "PropertyGroup" or _is_group(struct.base))


def _parser():
    """The command line's parser, caught before it reads any argument."""
    catch = patch.object(argparse.ArgumentParser, "parse_args", autospec=True)
    with catch as parse_args, suppress(SystemExit):
        parse_args.side_effect = SystemExit
        runpy.run_module("stonewright", run_name="__main__")
    return parse_args.call_args.args[0]


def _command(name, parser):
    found = {name: {"required": [each.dest for each in parser._actions if each.required]}}
    for place, action in enumerate(each for each in parser._actions if not each.option_strings):
        found[f"{name} <{place}>"] = _option(action)
        if action.nargs == argparse.PARSER:
            for word, inner in action.choices.items():
                found |= _command(f"{name} {word}", inner)
    for action in parser._actions:
        found |= {f"{name} {flag}": _option(action) for flag in action.option_strings}
    return found


def _option(action):
    traits = {"default": repr(action.default), "values": action.nargs}
    return traits | ({"choices": list(action.choices)} if action.choices else {})
