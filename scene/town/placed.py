"""Showing the user's placed objects, and reading them as meshes."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Bools
from ...geometry.core.batches import triangles_in
from ...geometry.core.errors import StonewrightWarning
from ...geometry.core.mesh import Mesh
from ...geometry.town.choices import Choices
from ...geometry.town.ids import IdParts
from ...geometry.town.objects import PlacedObject
from ..building.whole import MAX_MESH_TRIANGLES, require_at_most
from ..common.duplicates import Duplicate, Duplicates
from ..common.evaluated import read_as_model
from ..common.model_meshes import Materials
from .objects import kept_duplicates, kept_objects


def duplicates_for(root: Any, placed: Sequence[PlacedObject]) -> dict[int, Duplicate]:
    """What shows each placed object, by its id. One whose data was deleted is left out."""
    kept = kept_duplicates(root) if placed else {}
    return {
        each.id: Duplicate(hidden, each.matrix @ np.array(hidden.matrix_basis))
        for each in placed
        if (hidden := kept.get(each.key))
    }


def show_objects(root: Any, placed: Sequence[PlacedObject], planned: Bools | None) -> None:
    """Show the objects that stand at the `planned` vertices, or at all, in place of any others."""
    shown, wanted = Duplicates(root), duplicates_for(root, placed)
    old = np.array(shown.keys(), np.int64)
    if planned is not None:
        old = old[planned[IdParts.of(old).vertex]]
    shown.replace(map(str, old.tolist()), {str(key): each for key, each in wanted.items()})
    if planned is None:
        _warn_of_lost(root, {each.key for each in placed if each.id not in wanted})


class ObjectModels:
    """The placed objects of a town as painted models, whose slots follow some materials."""

    def __init__(self, root: bpy.types.Object, choices: Choices, materials: Materials) -> None:
        counts = Counter(each.name for each in choices.details.values() if each.is_shown)
        self.materials, self._models = list(materials), dict[str, Mesh]()
        for key, hidden in kept_duplicates(root).items():
            if counts[key] and (model := read_as_model(hidden, self.materials)):
                self._models[key] = model.moved(np.array(hidden.matrix_basis))
        triangles = sum(counts[key] * triangles_in([each]) for key, each in self._models.items())
        subject, advice = f'What you have placed in "{root.name}"', "Separate it, or export it"
        require_at_most(triangles, MAX_MESH_TRIANGLES, subject, "one mesh", advice)

    def mesh_of(self, placed: PlacedObject) -> Mesh | None:
        """An object's faces in the town. A light has none."""
        model = self._models.get(placed.key)
        return model and model.moved(placed.matrix)


def _warn_of_lost(root: Any, keys: set[str]) -> None:
    kept = kept_objects(root) if keys else {}
    for label in sorted({kept[key].label if key in kept else "Object" for key in keys}):
        warnings.warn(
            f'"{root.name}" cannot show "{label}", whose data was deleted. Its places are kept: '
            "undo, or remove them with the Detail tool.",
            StonewrightWarning,
            stacklevel=2,
        )
