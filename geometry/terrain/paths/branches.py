"""Changing one path of several, so that those that end on it still do."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, lengths
from ...core.polylines import kd_tree, nearest_in, offsets_from_segments
from .forks import joining_reach
from .lines import with_return
from .path import DrawnPath
from .routes import RouteKind, route_through

_ON_LINE = 0.1  # widths within which an end still lies on a line


def through(path: DrawnPath, controls: Floats) -> DrawnPath:
    """A path that is drawn through other (k, 2) points."""
    route = route_through(controls, RouteKind("line", path.closed))
    return path._replace(line=route.points, controls=route.drawn)


def with_branches(paths: Sequence[DrawnPath], index: int, new: DrawnPath) -> list[DrawnPath]:
    """The paths with one replaced, and with each end that lay on it moved onto its new line."""
    changed, waiting = {index: new}, [index] * (new.line is not paths[index].line)
    for trunk in waiting:  # A branch that moves takes its own branches along.
        for other, path in enumerate(paths):
            if path.closed or path.from_spring or other in waiting[: waiting.index(trunk) + 1]:
                continue
            for end in (0, -1):
                moved = _moved_end(path, end, paths[trunk], changed[trunk], is_later=other > trunk)
                if moved is not None:
                    controls = changed.get(other, path).control_points().copy()
                    controls[end] = moved
                    changed[other] = through(path, controls)
                    waiting += [other] * (other not in waiting)
    return [changed.get(other, path) for other, path in enumerate(paths)]


def index_between(path: DrawnPath, point: Floats) -> int:
    """The index that a new control point gets, at an (x, y) on a path's line."""
    controls = path.control_points()
    *places, place = nearest_in(kd_tree(path.line), np.vstack([controls, point]))[0].tolist()
    passed = sum(each <= place for each in [0, *places[1:]])
    return passed if path.closed else min(passed, len(controls) - 1)


def nearest_on(path: DrawnPath, point: Floats) -> Floats:
    """The point of a path's line that is nearest to an (x, y)."""
    line = with_return(path.line, closed=path.closed)
    offsets, _ = offsets_from_segments(point, line[:-1], line[1:])
    return point - offsets[lengths(offsets).argmin()]


def _moved_end(
    branch: DrawnPath, end: int, old: DrawnPath, new: DrawnPath, *, is_later: bool
) -> Floats | None:
    """Where an end goes as a line changes. None if it stays."""
    point, reach = branch.line[end], joining_reach(branch.width, old.width)
    if lengths((before := nearest_on(old, point)) - point) > reach:
        return None
    if lengths(nearest_on(new, before) - before) < _ON_LINE * old.width:
        return None
    tips = lengths(old.line[[0, -1]] - point)
    if old.closed or new.closed or tips.min() > reach:
        return nearest_on(new, point)
    # Of two paths that meet end to end only the later one follows, so that they can be parted.
    return np.array(new.line[[0, -1]][tips.argmin()]) if is_later else None
