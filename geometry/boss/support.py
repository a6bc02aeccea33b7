"""Which of a boss's overlapping bodies hold each other: a hand falls when its arm is gone."""

import numpy as np

from ..carve.boxes import boxes_of, overlapping_pairs
from ..carve.cuts import CutPlan
from ..carve.fragments import remaining_fragments
from ..carve.solid import Solid
from ..core.arrays import Floats, Ints
from ..core.triangles import components, gather

# Bodies hold each other if their boxes come within this share of the whole's size.
CONTACT = 0.005


def drop_unsupported(solid: Solid, plan: CutPlan) -> None:
    """Add to the plan's pieces the bodies that it parts from the rest of their cluster."""
    count = len(solid.sheets)
    if count == 1:
        return
    patch, alive = plan.difference.patch, solid.alive.values.copy()
    bodies = solid.bodies.values
    before = _boxes(solid.corners(np.flatnonzero(alive)), bodies[alive], count)
    staying, alive[plan.removed] = plan.staying, False
    added = gather(patch.points, patch.triangles[staying])
    corners = np.vstack([solid.corners(np.flatnonzero(alive)), added])
    after = _boxes(corners, np.append(bodies[alive], patch.bodies[staying]), count)

    margin = CONTACT * (before[1].max(axis=1) - before[0].min(axis=1)).max()
    old, new = _clusters(before, margin), _clusters(after, margin)
    bulk = np.bincount(new, np.maximum(after[1] - after[0], 0).prod(axis=0), count)[new]
    main = np.zeros(count, int)
    order = np.argsort(bulk, kind="stable")
    main[old[order]] = new[order]  # the bulkiest is written last
    unsupported = np.flatnonzero((new != main[old]) & np.isfinite(after[0, 0]))
    # Of a body that the cut splits, all but the largest fragment are detached already.
    largest = [
        fragments[0]
        for fragments in remaining_fragments(solid, plan.difference, unsupported)
        if fragments
    ]
    plan.detached += largest
    plan.pieces += [fragment for fragment in largest if not fragment.is_film]


def _boxes(corners: Floats, bodies: Ints, count: int) -> Floats:
    """The box of each body, inside out for one that has no triangles."""
    boxes = np.array([np.full((3, count), np.inf), np.full((3, count), -np.inf)])
    low, high = boxes_of(corners)
    for axis in range(3):
        np.minimum.at(boxes[0, axis], bodies, low[axis])
        np.maximum.at(boxes[1, axis], bodies, high[axis])
    return boxes


def _clusters(boxes: Floats, margin: float) -> Ints:
    present = np.flatnonzero(np.isfinite(boxes[0, 0]))
    if len(present) == 0:
        return np.arange(boxes.shape[2])
    grown = np.array([boxes[0][:, present] - margin / 2, boxes[1][:, present] + margin / 2])
    a, b = overlapping_pairs(grown, grown)
    return components(boxes.shape[2], present[a], present[b])
