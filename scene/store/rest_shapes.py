"""The rest shapes of the parts of a town that were last moved or copied."""

import bpy
import numpy as np

from ...geometry.cells.sorted_rows import find
from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Bools, Floats, Ints
from ...geometry.town.regions.rest_shape import RestShape
from .schema import Items, Schema, array, exact, hidden

MAX_SHAPES = 100


class StoredRestShape(Schema):
    """The fields of a `RestShape`."""

    feet: Ints = array(np.int64)
    places: Floats = array(float, 2)
    last_places: Floats = array(float, 2)
    joins: Ints = array(np.int64, 2)
    is_inner: Bools = array(bool)
    footings: Ints = array(np.int64, 3)
    checksum: str = exact(str)
    filler: Ints = array(np.int64, 3)  # a key, a color and a kind in each row
    covered: Ints = array(np.int64, 3)

    def read(self) -> RestShape:
        shape = RestShape._make(getattr(self, name) for name in RestShape._fields)
        return shape._replace(filler=Cells(*self.filler.T), covered=Cells(*self.covered.T))

    def write(self, shape: RestShape) -> None:
        for name, value in shape._asdict().items():
            is_table = isinstance(value, Cells)
            setattr(self, name, np.column_stack(value.columns()) if is_table else value)


class StoredRestShapes(Schema):
    STORED_AS = bpy.types.Object, "stonewright_rest_shapes"

    shapes: Items[StoredRestShape] = hidden()  # the newest last

    def best_for(self, keys: Ints) -> RestShape | None:
        """The largest and newest shape of which some sorted keys have most columns."""
        fitting = [each for each in self.shapes if _has_most(keys, each)]
        return max(fitting[::-1], key=lambda each: len(each.feet)).read() if fitting else None

    def forget(self, keys: Ints) -> None:
        """Remove the shapes of which some sorted keys have most columns."""
        for index in reversed(range(len(self.shapes))):
            if _has_most(keys, self.shapes[index]):
                self.shapes.remove(index)

    def remember(self, shape: RestShape) -> None:
        self.shapes.add().write(shape)
        if len(self.shapes) > MAX_SHAPES:
            self.shapes.remove(0)


def _has_most(keys: Ints, shape: StoredRestShape) -> bool:
    return bool(find(keys, shape.feet)[1].mean() > 0.5)
