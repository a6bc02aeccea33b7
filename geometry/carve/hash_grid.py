"""A hierarchical hash grid that finds the triangles near a box."""

import numpy as np

from ..core.arrays import Floats, Ints, ranges
from .boxes import bounds, touching
from .growable import GrowableArray

CELL_IN_TRIANGLES = 6.0
# So few triangles are quicker to look through than to sort into cells.
ONE_CELL = 2000
MIXERS = np.array([[73856093_19349663], [83492791_50331653], [25165843_12582917]])


class HashGrid:
    """Each triangle is filed once, in the cell of its middle, on a level whose cells can hold it.

    A cell remembers the box around its triangles, so levels need no separate search. Boxes are
    float32, as Blender's points are.
    """

    def __init__(self) -> None:
        self._members = GrowableArray(np.empty(0, np.int32))
        self._member_boxes = GrowableArray(np.empty((0, 2, 3), np.float32))
        self._spans = GrowableArray(np.empty((0, 2), int))
        self._boxes = np.empty((2, 3, 0), np.float32)

    @property
    def box(self) -> Floats:
        """A (2, 3) box around all the triangles."""
        return np.array([np.fmin.reduce(self._boxes[0], 1), np.fmax.reduce(self._boxes[1], 1)])

    def add(self, boxes: Floats) -> None:
        """File more triangles, which are numbered on from the last."""
        count, first = boxes.shape[2], len(self._members.values)
        if count == 0:
            return
        if count <= ONE_CELL:
            order, cells, spans = (
                np.arange(count),
                bounds(boxes)[..., None],
                np.array([(first, count)]),
            )
        else:
            keys = _cell_keys(boxes)
            order = keys.argsort()
            keys, boxes = keys[order], boxes.take(order, axis=2)
            starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
            cells = _cell_boxes(boxes, starts)
            spans = np.column_stack([starts + first, np.diff(starts, append=count)])
        self._boxes = np.concatenate([self._boxes, cells], axis=2, dtype=np.float32)
        self._spans.extend(spans)
        self._members.extend(order + first)
        self._member_boxes.extend(boxes.transpose(2, 0, 1))

    def refit(self, boxes: Floats) -> None:
        """Take new boxes for all the triangles, which stay in their cells. NaN is nowhere."""
        boxes = boxes.take(self._members.values, axis=2)
        self._member_boxes.values[:] = boxes.transpose(2, 0, 1)
        self._boxes = _cell_boxes(boxes, self._spans.values[:, 0])

    def near(self, box: Floats) -> Ints:
        """The triangles whose boxes touch a (2, 3) box."""
        rows = ranges(*self._spans.values[touching(self._boxes, box)].T)
        boxes = self._member_boxes.values.take(rows, axis=0).transpose(1, 2, 0).astype(float, "C")
        return self._members.values.take(rows[touching(boxes, box)]).astype(np.intp)

    def cells(self, box: Floats) -> Floats:
        """The (n, 2, 3) boxes of the cells that `near` looks into."""
        return self._boxes[:, :, touching(self._boxes, box)].transpose(2, 0, 1)


def _cell_boxes(boxes: Floats, starts: Ints) -> Floats:
    return np.array([np.fmin.reduceat(boxes[0], starts, 1), np.fmax.reduceat(boxes[1], starts, 1)])


def _cell_keys(boxes: Floats) -> Ints:
    extents = (boxes[1] - boxes[0]).max(axis=0)
    some = extents[:: len(extents) // ONE_CELL]
    finest = CELL_IN_TRIANGLES * max(np.median(some), extents.max() * 1e-6, 1e-20)
    levels = np.ceil(np.log2(np.maximum(extents / finest, 1.0)))
    cells = np.floor((boxes[0] + boxes[1]) / (2 * finest * np.exp2(levels)))
    return (cells.clip(-1e15, 1e15).astype(np.int64) * MIXERS).sum(axis=0) + levels.astype(int)
