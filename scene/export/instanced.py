"""The objects that an empty shows by instancing a collection."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats
from ..carve.transforms import current_matrix
from ..store.wrapper import kind_of
from .animation.motion import is_keyed_hidden
from .choosing import is_exportable
from .hierarchy import parents_first


def is_collection_instance(obj: Any) -> bool:
    """Whether an object instances a collection of the user's. A town instances one of its own."""
    return obj.type == "EMPTY" and obj.is_instancer and not kind_of(obj)


def members_of(obj: Any) -> dict[Any, Floats]:
    """What a collection instance shows, parents first, each with its matrix in the instance."""
    if not (is_collection_instance(obj) and (collection := obj.instance_collection)):
        return {}
    offset = np.array(Matrix.Translation(-collection.instance_offset))
    places = {each: offset @ current_matrix(each) for each in parents_first([*_shown(collection)])}
    return {each: place for each, place in places.items() if place[:3, :3].any()}


def with_members(objects: Any) -> list[Any]:
    """Some objects and all that they instance, each as often as it shows."""
    return [each for obj in objects for each in (obj, *with_members(members_of(obj)))]


def _shown(collection: Any) -> Iterator[Any]:
    for obj in collection.objects:
        is_hidden = obj.hide_viewport or is_keyed_hidden(obj)
        if obj.type != "CAMERA" and is_exportable(obj) and not is_hidden:
            yield obj
    for child in collection.children:
        yield from () if child.hide_viewport else _shown(child)
