"""The mark of what Stonewright made: a list, on the data-block that it was made for.

A mark on the thing itself would pass to a user's copy. A list does not name the copy, and Blender
remaps it when the holder is copied with its contents, or appended.
"""

import bpy

from ...geometry.core.arrays import Floats
from .schema import Items, Schema, array, hidden
from .updates import Signal

# A migration lists what an older release made for an object, but cannot take its fingerprints.
listed_by_migration: Signal[bpy.types.Object] = Signal()


class UsedMaterial(Schema):
    material: bpy.types.Material | None = hidden()


class MadeBlock(Schema):
    """A block as it was left. Its materials are pointers, since a user may rename them."""

    block: bpy.types.ID | None = hidden()
    fingerprint: str = hidden()
    materials: Items[UsedMaterial] = hidden()
    place: Floats = array(float, 4, optional=True)  # of an object that was left at rest


class MadeBlocks(Schema):
    STORED_AS = bpy.types.ID, "stonewright_made"

    blocks: Items[MadeBlock] = hidden()
