"""The user's objects that are placed in a town, as `object.stonewright_objects`."""

import bpy

from .schema import Items, Schema, hidden


class KeptObject(Schema):
    """An object as it was when it was placed. The item's `name` is the key that choices use."""

    label: str = hidden()  # the name of the user's object
    duplicate: bpy.types.Object | None = hidden()  # hidden, in no scene, and never changed


class KeptObjects(Schema):
    STORED_AS = bpy.types.Object, "stonewright_objects"

    kept: Items[KeptObject] = hidden()
