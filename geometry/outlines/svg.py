"""The shapes of an SVG, as lines on its page."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.polylines import Polyline, box_of, size_of
from ..core.steps import Steps, between, stepwise
from .svg_drawing import TOLERANCE, FlatSubpath, SvgShape, are_off, covers_page, flattened


class SvgPage(NamedTuple):
    """Lines on a page that is centered on the origin, with its top edge towards +Y."""

    lines: list[Polyline]  # each subpath; one that is filled counts as closed
    page: Floats  # (2,) width and height
    curved: list[bool]  # for each line; the points of one that is not are its corners

    def fitted(self, width: float, height: float) -> "SvgPage":
        """The page, made as large as fits in a box, keeping its aspect."""
        scale = min(width / self.page[0], height / self.page[1])
        lines = [Polyline(line.points * scale, line.closed) for line in self.lines]
        return SvgPage(lines, self.page * scale, self.curved)


class SvgLines(NamedTuple):
    """The lines of a drawing's shapes and of its clips', placed as those of an `SvgPage` are."""

    shapes: list[SvgShape]  # those that are drawn, from the bottom up
    subpaths: dict[SvgShape, list[FlatSubpath]]  # a clip's shapes come before what it clips
    page: Floats
    ignored: tuple[str, ...]
    is_off_page: bool  # whether every shape is


@stepwise
def read_svg(path: Path) -> Steps[SvgPage]:
    """The whole lines of a file's visible shapes, less any background, in CSS pixels."""
    shapes, subpaths, page, *_ = yield from read_lines(path, whole=True)
    foreground = [shape for shape in shapes if not is_page_box(subpaths[shape], page)]
    lines, curved = [], []
    for shape in foreground or shapes:
        # Shapes are filled black by default, which a stroked line's author seldom means.
        is_filled = shape.fill is not None and not shape.stroke_width
        for (cubics, _), (line, is_curved) in zip(shape.subpaths, subpaths[shape], strict=True):
            lines.append(Polyline(line.points, line.closed or (is_filled and len(cubics) > 1)))
            curved.append(is_curved)
    return SvgPage(lines, page, curved)


def read_lines(path: Path, *, whole: bool) -> Steps[SvgLines]:
    """A file's lines. Unless they are wanted `whole`, they are coarse off the page."""
    # Here, so that the extension starts quickly and works without the wheels.
    from .svg_elements import read_drawing

    name, shapes, page, ignored = yield from between(0, 0.9, read_drawing(path))
    curves = [subpath.cubics for shape in shapes for subpath in shape.subpaths]
    size = size_of(np.concatenate(curves).reshape(-1, 2))
    is_off_page = page is not None and all(are_off(each.reshape(-1, 2), page) for each in curves)
    window = None if whole or is_off_page else page
    tolerance = TOLERANCE * (size if window is None else min(size, window.max()))
    yield 0.95
    every = shapes if whole else _with_clips(shapes)
    flat = dict(zip(every, flattened(every, tolerance, name, window), strict=True))
    if page is None:
        points = np.concatenate([each.line.points for shape in shapes for each in flat[shape]])
        center, extent = box_of(points)
        page = np.maximum(extent, tolerance)
    else:
        center = page / 2
    for line, _ in (subpath for subpaths in flat.values() for subpath in subpaths):
        line.points[:] = (line.points - center) * (1, -1)
    return SvgLines(shapes, flat, page, ignored, is_off_page)


def is_page_box(subpaths: list[FlatSubpath], page: Floats) -> bool:
    """Whether a shape is nothing but a box round the page, as a background or a frame is."""
    return len(subpaths) == 1 and covers_page(subpaths[0].line.points, page)


def _with_clips(shapes: list[SvgShape]) -> list[SvgShape]:
    """Shapes, each after those of its clips."""
    ordered, seen = [], set()

    def add(shape: SvgShape) -> None:
        for clip in shape.clips:
            if clip not in seen:
                seen.add(clip)
                for member in clip.shapes:
                    add(member)
        ordered.append(shape)

    for shape in shapes:
        add(shape)
    return ordered
