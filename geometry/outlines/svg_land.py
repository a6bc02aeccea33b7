"""The land of an SVG."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.errors import StonewrightError
from ..core.steps import Steps, between, stepwise
from ..grid import Outline
from ..grid.outline import MAX_COORDINATE, MAX_RINGS
from .svg import SvgLines, read_lines
from .svg_faces import SvgFaces
from .svg_water import LandAndWater

# A stroke that is wider than this share of the page would add visibly to the land.
WIDE_STROKE = 0.02
MAX_LISTED = 5

# Each way to tell land from water, with its label and description.
LAND_CHOICES = {
    "AUTO": ("By Color", "Blue is water. Where the colors leave it open, a note says so"),
    "LAKES": ("Water on Land", "A shape on another of a different color is a lake"),
    "ISLANDS": ("Land on Water", "A shape on another of a different color is an island"),
    "ALL": ("All Shapes", "Every shape is land, whatever its color"),
}


class SvgLand(NamedTuple):
    outline: Outline
    notes: tuple[str, ...]  # for the user


@stepwise
def read_svg_land(path: Path, size: float, land: str = "AUTO") -> Steps[SvgLand]:
    """A file's land, on a page that is centered on the origin and `size` along its longer side."""
    if not isinstance(land, str) or land not in LAND_CHOICES:
        raise StonewrightError(
            f"The SVG's land is {land!r:.60}. Choose one of {', '.join(LAND_CHOICES)}."
        )
    if not 0 < size < MAX_COORDINATE:
        raise StonewrightError(
            f"The SVG size is {size!r}. Give a length above zero and below {MAX_COORDINATE:g}."
        )
    drawing = yield from between(0, 0.5, read_lines(path, whole=False))
    try:
        faces = yield from between(0.5, 0.8, SvgFaces().cut(drawing))
    except StonewrightError as error:
        raise StonewrightError(f"{path.name} is too intricate. {error}") from None
    telling = LandAndWater().tell(faces, float(drawing.page.prod()), land)
    reading = yield from between(0.8, 0.95, telling)
    rings = faces.overlay.rings(reading.is_land)
    notes = [*_omissions(drawing), *reading.notes]
    if not rings:
        raise StonewrightError(" ".join([f"{path.name} {_why_empty(drawing, faces)}", *notes]))
    if len(rings) > MAX_RINGS:
        raise StonewrightError(
            f"{path.name} has {len(rings):,} islands and lakes, and the limit is {MAX_RINGS:,}. "
            "Delete the smallest."
        )
    outline = Outline(tuple(ring * (size / drawing.page.max()) for ring in rings))
    return SvgLand(outline, tuple(f"{path.name}: {note}" for note in notes))


def _omissions(drawing: SvgLines) -> Iterator[str]:
    """Notes on what a browser shows, or follows, and the land does not."""
    if ignored := drawing.ignored:
        listed = "; ".join(ignored[:MAX_LISTED]) + ("; and more" if ignored[MAX_LISTED:] else "")
        yield f"Ignored: {listed}. If that is part of the land, convert it to plain paths."
    if any(shape.stroke_width > WIDE_STROKE * drawing.page.max() for shape in drawing.shapes):
        yield "The width of its strokes is not land. To use it, convert the strokes to paths."
    if drawing.is_off_page:
        yield "Its page is empty, so the shapes beside the page were used."
    if not any(shape.fill or shape.stroke_width for shape in drawing.shapes):
        yield "Nothing in it is painted, so its unpainted shapes were used."


def _why_empty(drawing: SvgLines, faces: SvgFaces) -> str:
    if any(faces.stacks):
        return "shows only water. Draw land, or set Land to All Shapes."
    if any(faces.overlay.covers) and any(shape.clips for shape in drawing.shapes):
        return "shows no land: its clips or masks hide every shape on the page. Release them."
    lines = [each.line for shape in drawing.shapes for each in drawing.subpaths[shape]]
    if not drawing.is_off_page and any(
        (np.abs(line.points) > drawing.page / 2).any() for line in lines
    ):
        return "has no shape on its page. Move the shapes there, or fit the page to them."
    return "has only lines, which enclose no area. Close them, or convert the strokes to paths."
