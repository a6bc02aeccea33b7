"""The properties of a kit's collection, and of the objects in it."""

from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..store.rules import RULE_ITEMS, RuleSwitches
from .api import refresh_users

STILL: Any = set()


def _refresh(settings: Any, _context: bpy.types.Context) -> None:
    refresh_users(settings.id_data)


class KitDesign(bpy.types.PropertyGroup):
    """An applied variant, named after its piece. Its model's arrays are ID properties."""

    __annotations__ = {"weight": FloatProperty(), "marks": StringProperty()}


class KitMaterial(bpy.types.PropertyGroup):
    """Its name outlives the material."""

    __annotations__ = {"material": PointerProperty(type=bpy.types.Material)}


class KitProblem(bpy.types.PropertyGroup):
    """Named after the object at fault, since a pointer would keep a deleted one alive."""

    __annotations__ = {"message": StringProperty()}


class KitSettings(RuleSwitches, bpy.types.PropertyGroup):
    __annotations__ = {
        "kind": StringProperty(),
        "format_version": IntProperty(),
        "unit": FloatProperty(description="The meters in a grid edge, as the kit is laid out"),
        "origin": FloatVectorProperty(),
        "arrangement": StringProperty(description="A checksum of where the pieces were put"),
        "designs": CollectionProperty(type=KitDesign),
        "materials": CollectionProperty(type=KitMaterial),
        "digest": StringProperty(),
        "problems": CollectionProperty(type=KitProblem),
        "skipped_rules": EnumProperty(
            name="Rules Turned Off",
            description="The details that this kit never adds",
            items=RULE_ITEMS,
            options={"ENUM_FLAG"},
            update=_refresh,
        ),
    }


class KitPart(bpy.types.PropertyGroup):
    __annotations__ = {
        "role": StringProperty(),
        "piece": StringProperty(),
        "rank": IntProperty(description="The variant's place among those of its piece"),
        "built_in": StringProperty(description="The digest of the model as it was laid out"),
        "marks": StringProperty(description="A house piece's own marks. Empty for the built-in"),
        "weight": FloatProperty(
            name="Weight",
            description="How often this variant is built, beside the others. At 0 it never is",
            default=1,
            soft_min=0,
            soft_max=10,
            options=STILL,
        ),
    }


CLASSES = (KitDesign, KitMaterial, KitProblem, KitSettings, KitPart)


def register() -> None:
    bpy.types.Collection.stonewright_kit = PointerProperty(type=KitSettings)  # type: ignore[attr-defined]
    bpy.types.Object.stonewright_part = PointerProperty(type=KitPart)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Collection.stonewright_kit  # type: ignore[attr-defined]
    del bpy.types.Object.stonewright_part  # type: ignore[attr-defined]
