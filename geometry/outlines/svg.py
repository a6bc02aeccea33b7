"""The shapes of an SVG, as lines on its page."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from ..core.arrays import Bools, Floats, lengths, owners, ranges
from ..core.errors import StonewrightError
from ..core.polylines import Polyline, box_of, offsets_from_segments, signed_area, size_of
from ..grid.outline import MAX_COORDINATE, MAX_POINTS
from . import svg_file

# How far a line may stray from its curve, as a share of the drawing's size.
TOLERANCE = 1e-4
# A background is a box that covers at least this share of the page, give or take round corners.
BACKGROUND_COVER = 0.95
NOT_PATH_DATA = re.compile(r"[^MmZzLlHhVvCcSsQqTtAa0-9eE+\-.,\s]")
# What svgelements raises when it meets text that it cannot make sense of.
PARSE_ERRORS = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError)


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


class Subpath(NamedTuple):
    cubics: Floats  # (n, 4, 2) control points
    closed: bool
    is_whole_shape: bool


def read_svg(path: Path) -> SvgPage:
    """What can be seen of a file's shapes, less any background, in CSS pixels."""
    root = svg_file.load(path)
    try:
        subpaths, page = _read(root)
    except PARSE_ERRORS as error:
        cause = f" ({error})" if isinstance(error, StonewrightError) else ""
        raise StonewrightError(
            f"{path.name} has a path, size or transform that cannot be read{cause}. "
            + svg_file.SAVE_AGAIN
        ) from error
    if not subpaths:
        raise StonewrightError(
            f"{path.name} has no visible shapes. Draw or unhide one; convert text to paths, "
            "and trace pictures."
        )
    controls = np.concatenate([subpath.cubics for subpath in subpaths]).reshape(-1, 2)
    tolerance = TOLERANCE * size_of(controls)
    lines = _flattened(subpaths, tolerance, path.name)
    if page is None:
        center, extent = box_of(np.concatenate([line.points for line in lines]))
        page = np.maximum(extent, tolerance)
    else:
        center = page / 2
    foreground = [
        index
        for index, (line, subpath) in enumerate(zip(lines, subpaths, strict=True))
        if not (subpath.is_whole_shape and _covers_page(line.points - center, page))
    ] or list(range(len(lines)))
    placed = [Polyline((lines[k].points - center) * (1, -1), lines[k].closed) for k in foreground]
    curved = [not _are_straight(subpaths[k].cubics, tolerance).all() for k in foreground]
    return SvgPage(placed, page, curved)


def _read(root: ElementTree.Element) -> tuple[list[Subpath], Floats | None]:
    """The visible subpaths, and the page's size if the file gives one."""
    import svgelements  # here, so that the extension starts quickly and works without it

    text = io.BytesIO(ElementTree.tostring(root))
    document = svgelements.SVG.parse(text, reify=False, on_error="raise")
    shapes = [each for each in document.elements() if isinstance(each, svgelements.Shape)]
    shown = list(filter(_is_shown, shapes))
    painted = [shape for shape in shown if _paints(shape.fill) or _paints(shape.stroke)]
    subpaths = [subpath for shape in painted or shown for subpath in _subpaths(shape)]
    if document.viewbox is None and "width" not in root.attrib:
        return subpaths, None
    page = np.array([document.width, document.height], dtype=float)
    if not ((page > 0) & (page < MAX_COORDINATE)).all():
        raise StonewrightError("the page has no area")
    return subpaths, page


def _is_shown(shape: Any) -> bool:
    is_hidden = shape.values.get("visibility") in ("hidden", "collapse")
    return not is_hidden and not re.fullmatch(r"[0.]+%?", shape.values.get("opacity", "1"))


def _paints(color: Any) -> bool:
    return color is not None and color.value is not None and color.alpha > 0


def _subpaths(shape: Any) -> Iterator[Subpath]:
    if stray := NOT_PATH_DATA.search(shape.values.get("d", "")):
        raise StonewrightError(f"path data cannot hold {stray.group()!r}")
    a, b, c, d, e, f = (float(getattr(shape.transform, name)) for name in "abcdef")
    runs = [run for run in _runs(shape.segments(transformed=False)) if run[0]]
    # Shapes are filled black by default, which a stroked line's author seldom means.
    is_filled = _paints(shape.fill) and not _paints(shape.stroke)
    for points, closed in runs:
        local = np.array(points)
        cubics = np.stack([local.real, local.imag], axis=-1) @ [[a, b], [c, d]] + (e, f)
        if not (np.abs(cubics) < MAX_COORDINATE).all():
            raise StonewrightError("a coordinate is too large")
        yield Subpath(cubics, closed or (is_filled and len(cubics) > 1), len(runs) == 1)


def _runs(segments: Any) -> Iterator[tuple[list[list[complex]], bool]]:
    """Each subpath's cubic curves, and whether it ends with a Z."""
    cubics: list[list[complex]] = []
    for segment in segments:
        kind = type(segment).__name__
        if kind in ("Move", "Close"):
            yield cubics, kind == "Close"
            cubics = []
        elif kind == "Arc" and segment.sweep:
            cubics += map(_as_cubic, segment.as_cubic_curves())
        else:
            cubics.append(_as_cubic([segment.start, segment.end] if kind == "Arc" else segment))
    yield cubics, False


def _as_cubic(controls: Any) -> list[complex]:
    """The four control points of a Bezier curve that has two, three or four."""
    match [complex(point.x, point.y) for point in controls]:
        case [start, end]:
            return [start, (2 * start + end) / 3, (start + 2 * end) / 3, end]
        case [start, control, end]:
            return [start, (start + 2 * control) / 3, (2 * control + end) / 3, end]
        case cubic:
            return cubic


def _flattened(subpaths: list[Subpath], tolerance: float, name: str) -> list[Polyline]:
    cubics = np.concatenate([subpath.cubics for subpath in subpaths])
    # A chord over 1/n of a cubic strays by at most 3/4 of its greatest second difference / n².
    bend = lengths(np.diff(cubics, n=2, axis=1)).max(axis=1)
    steps = np.maximum(np.ceil(np.sqrt(0.75 * bend / tolerance)), 1).astype(int)
    steps[_are_straight(cubics, tolerance)] = 1
    if steps.sum() > MAX_POINTS:
        raise StonewrightError(f"{name} needs more than {MAX_POINTS:,} points. Simplify its paths.")
    curve = owners(steps)
    t = ranges(np.zeros_like(steps), steps) / steps[curve]
    weights = np.column_stack([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3])
    points = np.einsum("ij,ijk->ik", weights, cubics[curve])
    last_curves = np.cumsum([len(subpath.cubics) for subpath in subpaths]) - 1
    parts = np.split(points, np.cumsum(steps)[last_curves[:-1]])
    return [_ended(part, subpath, tolerance) for part, subpath in zip(parts, subpaths, strict=True)]


def _are_straight(cubics: Floats, tolerance: float) -> Bools:
    """Whether the handles lie on the chord. GIMP writes clicked corners as such cubics."""
    strays = offsets_from_segments(cubics[:, 1:3], cubics[:, :1], cubics[:, 3:])[0]
    return lengths(strays).max(axis=1) <= tolerance


def _ended(points: Floats, subpath: Subpath, tolerance: float) -> Polyline:
    end = subpath.cubics[-1, -1]
    if np.linalg.norm(end - points[0]) <= tolerance:
        return Polyline(points, True)
    return Polyline(np.vstack([points, end]), subpath.closed)


def _covers_page(points: Floats, page: Floats) -> bool:
    """Whether a ring, centered as the page is, is a box around nearly all of it."""
    seen = np.clip(points, -page / 2, page / 2)
    is_box = abs(signed_area(points)) >= BACKGROUND_COVER * np.ptp(points, axis=0).prod()
    return bool(is_box and np.ptp(seen, axis=0).prod() >= BACKGROUND_COVER * page.prod())
