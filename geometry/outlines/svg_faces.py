"""An SVG's page cut into faces, and what shows on each."""

from collections import defaultdict
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import Floats
from ..core.errors import StonewrightError
from ..core.overlay import FilledRings, PolygonOverlay
from ..core.plane import to_points
from ..core.polylines import Polyline, is_shape, joined, signed_area
from ..core.steps import Steps, between, map_steps
from ..grid.nesting import nesting_depths
from ..grid.outline import MAX_RINGS
from .svg import SvgLines, is_page_box
from .svg_colors import Rgba
from .svg_drawing import SvgClip

# A mask that lets through less than this share hides.
MIN_SHOWN = 0.01


class SvgFill(NamedTuple):
    color: Rgba
    has_stroke: bool
    is_page_box: bool


class SvgFaces:
    """The fills and the unfilled loops of a drawing, within its page and its clips.

    `stacks` has for each face of `overlay` the `fills` on it, from the bottom up, and `enclosing`
    the loops round it. `signs` is 1 for a loop that is a shore, and -1 for a lake within one.
    """

    def cut(self, drawing: SvgLines) -> Steps[Self]:
        subpaths, page = drawing.subpaths, drawing.page
        half = page * (np.inf if drawing.is_off_page else 0.5)
        filled = [shape for shape in subpaths if shape.fill]
        loops = _loops(drawing)
        polygons = [([each.line.points for each in subpaths[s]], s.even_odd) for s in filled]
        polygons += [([ring], False) for ring, _ in loops]
        yield 0
        within = [FilledRings([_within(r, half) for r in rings], rule) for rings, rule in polygons]
        self.overlay = yield from between(0.1, 0.8, PolygonOverlay().cut(within))
        self.fills = {
            index: SvgFill(shape.fill, shape.stroke_width > 0, is_page_box(subpaths[shape], page))
            for index, shape in enumerate(filled)
            if shape.fill
        }
        yield 0.9
        self.signs = dict(enumerate(_signs([ring for ring, _ in loops]), len(filled)))
        self._clips = [shape.clips for shape in filled] + [clips for _, clips in loops]
        owners = {member: clip for clip in set().union(*self._clips) for member in clip.shapes}
        self._owners = [owners.get(shape) for shape in filled] + [None] * len(loops)
        shown = yield from between(0.9, 1, map_steps(self._shown, self.overlay.covers))
        self.stacks = [[index for index in each if index in self.fills] for each in shown]
        self.enclosing = [[index for index in each if index in self.signs] for each in shown]
        return self

    def _shown(self, cover: tuple[int, ...]) -> list[int]:
        """Those of the polygons over a face that are drawn there."""
        shown: list[int] = []
        through: dict[SvgClip, float] = {}
        for index in cover:
            if not all(through.get(clip, 0) > MIN_SHOWN for clip in self._clips[index]):
                continue
            if (clip := self._owners[index]) is None:
                shown.append(index)
            else:
                color, before = self.fills[index].color, through.get(clip, 0)
                through[clip] = before + color.alpha * (color.luminance - before)
        return shown


def _loops(drawing: SvgLines) -> list[tuple[Floats, tuple[SvgClip, ...]]]:
    """The rings that unfilled lines make, with their clips. A frame counts only if it is alone."""
    shapes, subpaths, page, *_ = drawing
    framed = [shape for shape in shapes if shape.fill or not is_page_box(subpaths[shape], page)]
    by_clips: dict[tuple[SvgClip, ...], list[Polyline]] = defaultdict(list)
    has_fills = False
    for shape in framed or shapes:
        for line, _ in subpaths[shape]:
            if shape.fill and len(line.points) > 2:
                has_fills = True
            elif shape.stroke_width or not shape.fill:
                by_clips[shape.clips].append(line)
    lines = [(line, clips) for clips, each in by_clips.items() for line in joined(each)]
    closed = [(line, clips) for line, clips in lines if is_shape(line)]
    distinct = {
        (np.sort(to_points(line.points)).tobytes(), clips): (line.points, clips)
        for line, clips in (closed if closed or has_fills else lines)
        if len(line.points) > 2 and np.ptp(line.points, axis=0).all()
    }
    if len(distinct) > MAX_RINGS:
        raise StonewrightError(
            f"It has {len(distinct):,} unfilled shapes, and the limit is {MAX_RINGS:,}. "
            "Delete the smallest."
        )
    return list(distinct.values())


def _signs(rings: list[Floats]) -> list[int]:
    turned = [to_points(ring if signed_area(ring) > 0 else ring[::-1]) for ring in rings]
    return np.where(nesting_depths(turned) % 2, -1, 1).tolist() if rings else []


def _within(ring: Floats, half: Floats) -> Floats:
    """A ring cut off at a box round the origin. It winds as before round every point in the box."""
    if (np.abs(ring) <= half).all():
        return ring
    for axis, sign in ((0, 1), (0, -1), (1, 1), (1, -1)):
        room = half[axis] - sign * ring[:, axis]
        after, room_after = np.roll(ring, -1, axis=0), np.roll(room, -1)
        crosses = (room < 0) != (room_after < 0)
        share = room / np.where(crosses, room - room_after, 1)
        cuts = ring + share[:, None] * (after - ring)
        cuts[:, axis] = sign * half[axis]
        ring = np.stack([ring, cuts], axis=1)[np.column_stack([room >= 0, crosses])]
    return ring
