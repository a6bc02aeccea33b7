"""A plan's props as the details that an artist works with. All the parts of stairs are one."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, transformed
from ..core.instancing import box_corners, matrices_of
from ..core.triangles import pair_keys
from .ids import STAIR_PARTS, PropRole
from .plan import Props, make_plan
from .planner import TownPlanner

_STAIR_ROLES = PropRole.STAIRS, PropRole.LANDING, PropRole.STAIR_PARAPET


class DetailTable(NamedTuple):
    """A row for each prop of a plan."""

    props: Props
    ids: Ints  # of the detail that it is, or is a part of
    boxes: Floats  # (n, 2, 3) in its own axes. That of the first flight of stairs holds them all.

    @staticmethod
    def of(props: Props, planner: TownPlanner) -> "DetailTable":
        props = Props._make(column[props.role != PropRole.RECESS] for column in props)
        ids, boxes = props.ids, planner.kit.prop_boxes[props.model]
        for row in np.flatnonzero(props.prop == len(planner.style.props.names)):
            boxes[row] = np.reshape(planner.options.choices.details[ids[row]].box, (2, 3))
        (parts,) = np.isin(props.role, _STAIR_ROLES).nonzero()
        stairs = pair_keys(props.vertex[parts], props.side[parts] // STAIR_PARTS)
        order = np.lexsort((props.layer[parts], props.role[parts], stairs))
        starts = np.unique(stairs[order], return_index=True)[1]
        for rows in np.split(parts[order], starts)[1:]:
            corners = box_corners(boxes[rows], props.placements[rows]).reshape(-1, 3)
            own = transformed(corners, np.linalg.inv(matrices_of(props.placements[rows], 1.0)[0]))
            ids[rows], boxes[rows[0]] = ids[rows[0]], (own.min(axis=0), own.max(axis=0))
        return DetailTable(props, ids, boxes)

    @staticmethod
    def at(planner: TownPlanner, vertices: Ints) -> "DetailTable":
        """The table for some vertices alone."""
        plan = make_plan(*planner.site_of(vertices), planner.kit, details=True)
        return DetailTable.of(plan.props, planner)

    def take(self, rows: Ints) -> "DetailTable":
        props = Props._make(column[rows] for column in self.props)
        return DetailTable(props, self.ids[rows], self.boxes[rows])

    def whole(self) -> "DetailTable":
        """One row for each detail."""
        return self.take(np.flatnonzero(self.ids == self.props.ids))

    def parts_of(self, key: int) -> "DetailTable":
        return self.take(np.flatnonzero(self.ids == key))
