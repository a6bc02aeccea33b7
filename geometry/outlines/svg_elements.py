"""The walk through an SVG's elements that gives what a browser draws."""

import math
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ..core.errors import StonewrightError
from ..core.polylines import size_of
from ..core.steps import Steps, finish, stepwise
from ..grid.outline import MAX_COORDINATE, MAX_POINTS
from . import svg_file
from .svg_clips import ClipReader, box_clip
from .svg_colors import WHITE, Rgba
from .svg_drawing import TOLERANCE, Subpath, SvgClip, SvgDrawing, SvgShape, flattened
from .svg_file import SAVE_AGAIN, SvgFile, link_of
from .svg_paints import paint_color
from .svg_paths import SHAPES, basic_subpaths, path_subpaths, polyline_subpaths
from .svg_state import SvgState
from .svg_style import INHERITED, UNSUPPORTED, Cascade
from .svg_values import (
    SvgBox,
    SvgValueError,
    read_length,
    read_link,
    read_opacity,
    read_view_box,
    translation,
)

TEXT, PICTURES = "text", "pictures"
NOT_SHAPES = {"text": TEXT, "image": PICTURES, "foreignObject": "embedded HTML"}
DRAWN = {*SHAPES, *NOT_SHAPES, "g", "a", "switch", "svg", "use"}
ANIMATIONS = {"animate", "animateTransform", "animateMotion", "set", "script"}
# The viewport of a file that gives no page, which only percentages need.
NO_PAGE = SvgBox(0, 0, 1000, 1000)
# Clips and masks are walked once for each place where they are used.
MAX_VISITS = 4 * svg_file.MAX_ELEMENTS
MAX_CURVES = 4 * MAX_POINTS


def read_drawing(path: Path) -> Steps[SvgDrawing]:
    """A file's shapes. Unpainted ones count only if there is nothing else."""
    file = SvgFile(path)
    yield 0
    try:
        with np.errstate(all="ignore"):  # coordinates are checked once they are on the page
            walk = _Walk(file)
            shapes = [shape for shape in (yield from walk.shapes()) if not shape.is_hidden]
    except SvgValueError as error:
        raise StonewrightError(
            f"{file.name} has a path, size or transform that cannot be read ({error}). {SAVE_AGAIN}"
        ) from None
    except RecursionError:
        raise StonewrightError(
            f"{file.name} has clips or styles nested too deeply. {SAVE_AGAIN}"
        ) from None
    painted = [shape for shape in shapes if shape.fill or shape.stroke_width]
    if not painted and PICTURES in walk.ignored:
        raise StonewrightError(
            f"{file.name} holds a picture, and no visible shapes. Trace the picture into paths, "
            "as Inkscape's Trace Bitmap does."
        )
    if not painted and TEXT in walk.ignored:
        raise StonewrightError(
            f"{file.name} holds text, and no visible shapes. Convert the text to paths."
        )
    if not shapes:
        ignored = f" Ignored: {'; '.join(list(walk.ignored)[:5])}." if walk.ignored else ""
        raise StonewrightError(f"{file.name} has no visible shapes. Draw or unhide one.{ignored}")
    page = None if walk.page is None else np.array(walk.page[2:])
    return SvgDrawing(file.name, painted or shapes, page, tuple(walk.ignored))


class _Walk:
    def __init__(self, file: SvgFile) -> None:
        self._file = file
        self.ignored: dict[str, None] = {}
        self._cascade = Cascade(file, self._ignore)
        self._clips = ClipReader(file, self._cascade, stepwise(self._draw))
        self._elements = sum(1 for _ in file.root.iter())
        self._visits = self._curves = 0
        self._path_subpaths = cache(path_subpaths)
        self.page = self._page()

    def shapes(self) -> Steps[list[SvgShape]]:
        root = self._file.root
        if any(element.tag in ANIMATIONS for element in root.iter()):
            self._ignore("animation and scripts")
        return self._draw(root, SvgState(INHERITED, np.eye(3), self.page or NO_PAGE, self._ignore))

    def _ignore(self, what: str) -> None:
        self.ignored[what] = None

    def _page(self) -> SvgBox | None:
        properties = self._cascade.in_place(self._file.root)
        sides = [properties.get(side, "%") for side in ("width", "height")]
        width, height = (None if "%" in side else read_length(side, 0) for side in sides)
        if width is None or height is None:
            if not (view := read_view_box(self._file.root.get("viewBox", ""))):
                return None
            width, height = view.width, view.height
        if not all(1 / MAX_COORDINATE < side < MAX_COORDINATE for side in (width, height)):
            raise SvgValueError("the page has no area, or is too large")
        return SvgBox(0, 0, width, height)

    def _draw(
        self, element: Element, outer: SvgState, use: SvgState | None = None
    ) -> Steps[list[SvgShape]]:
        """The shapes of an element, placed and clipped. `use` is a clone that refers to it."""
        is_drawn = element.tag in DRAWN or (element.tag == "symbol" and use)
        if not is_drawn or not _conditions_hold(element):
            return []
        yield min(self._visits / self._elements, 1)
        self._visits += 1
        if self._visits > MAX_VISITS:
            raise svg_file.too_large(
                self._file.name, f"{MAX_VISITS:,} elements, with clips counted"
            )
        if outer.depth > svg_file.MAX_DEPTH:
            raise svg_file.too_deep(self._file.name)
        properties = self._cascade.properties(element, outer.properties)
        if properties.get("display") == "none" and element.tag != "symbol":
            return []
        opacity = outer.opacity * (read_opacity(properties.get("opacity", "1")) or 0)
        state = replace(outer, properties=properties, opacity=opacity, depth=outer.depth + 1)
        x, y = state.corner(element) if element.tag == "use" else (0, 0)

        def bounds(x: float, y: float) -> SvgBox:
            alone = replace(state, matrix=translation(x, y))
            return self._bounds(finish(self._content(element, alone, use)))

        origin = "center" if element is self._file.root else "0 0"
        placed = state.transformed(partial(bounds, x, y), origin)
        placed = placed.moved(translation(x, y)) if x or y else placed
        if shapes := (yield from self._content(element, placed, use)):
            _note_effects(placed)
            _clip(shapes, self._clips.clips_of(placed, partial(bounds, 0, 0)))
        return shapes

    def _content(
        self, element: Element, state: SvgState, use: SvgState | None
    ) -> Steps[list[SvgShape]]:
        """The shapes of an element whose transform is in `state`, before its own clips."""
        if element.tag in SHAPES:
            return self._shape(element, state)
        if element.tag in NOT_SHAPES:
            is_empty = element.tag == "text" and not "".join(element.itertext()).strip()
            if not (is_empty or state.is_hidden):
                self._ignore(NOT_SHAPES[element.tag])
            return []
        if element.tag == "use":
            if (original := self._file.find(link := link_of(element))) is None:
                self._ignore(f"a clone of {link!r:.40}, which is not in the file")
                return []
            return (yield from self._draw(original, replace(state, clone=state.properties), state))
        children = list(element)
        clips: tuple[SvgClip, ...] = ()
        if element.tag == "switch":
            children = [c for c in children if c.tag in DRAWN and _conditions_hold(c)][:1]
        elif element is self._file.root:
            state = state.inside(element, self.page) if self.page else state
        elif element.tag in ("svg", "symbol"):
            box = state.viewport(element, use)
            if min(box[2:]) <= 0 or state.properties.get("overflow") not in ("visible", "auto"):
                clips = (box_clip(box, state),)
            state = state.inside(element, box)
        shapes = []
        for child in children:
            shapes += yield from self._draw(child, state)
        return _clip(shapes, clips)

    def _shape(self, element: Element, state: SvgState) -> list[SvgShape]:
        subpaths, scale = self._subpaths(element, state), abs(np.linalg.det(state.matrix))
        if not (subpaths and scale):
            return []
        self._curves += sum(len(subpath.cubics) for subpath in subpaths)
        if self._curves > MAX_CURVES:
            raise svg_file.too_large(self._file.name, f"{MAX_CURVES:,} curves, with clips counted")
        placed = state.placed(subpaths)
        if state.is_hidden:
            return [SvgShape(placed, None, is_hidden=True)]
        if state.is_in_clip:
            return [SvgShape(placed, WHITE, state.properties["clip-rule"] == "evenodd")]
        width = (state.length(element, "stroke-width") or 0) * math.sqrt(scale)
        has_stroke = width > 0 and self._color(state, "stroke") is not None
        if has_stroke and state.within:
            self._ignore("strokes in masks")
        is_even_odd = state.properties["fill-rule"] == "evenodd"
        return [SvgShape(placed, self._color(state, "fill"), is_even_odd, has_stroke and width)]

    def _subpaths(self, element: Element, state: SvgState) -> list[Subpath]:
        if element.tag == "path":
            return self._path_subpaths(state.properties.get("d", ""))
        if element.tag in ("polygon", "polyline"):
            return polyline_subpaths(element.get("points", ""), element.tag == "polygon")
        return basic_subpaths(element.tag, partial(state.length, element))

    def _color(self, state: SvgState, key: str) -> Rgba | None:
        """The color of the fill or the stroke, or None if that is clear."""
        color, doubt = paint_color(self._file, self._cascade, state.properties, key, state.clone)
        if doubt and key == "fill":
            self._ignore(doubt)
        if state.within and read_link(state.properties[key]):
            self._ignore("gradients in masks")
            color = WHITE
        opacity = state.opacity * (read_opacity(state.properties[f"{key}-opacity"]) or 0)
        return color._replace(alpha=color.alpha * opacity) if color.alpha * opacity else None

    def _bounds(self, shapes: list[SvgShape]) -> SvgBox:
        if not shapes:
            return SvgBox(0, 0, 0, 0)
        curves = np.concatenate([each.cubics for shape in shapes for each in shape.subpaths])
        flat = flattened(shapes, TOLERANCE * size_of(curves.reshape(-1, 2)), self._file.name)
        points = np.concatenate([subpath.line.points for shape in flat for subpath in shape])
        return SvgBox(*points.min(axis=0), *np.ptp(points, axis=0))


def _clip(shapes: list[SvgShape], clips: tuple[SvgClip, ...]) -> list[SvgShape]:
    for shape in shapes if clips else ():
        shape.clips += clips
    return shapes


def _note_effects(state: SvgState) -> None:
    for key, text in () if state.is_hidden else state.properties.items():
        if key == "filter" and text != "none":
            state.ignore("filters")
        elif key.startswith("marker-") and text != "none":
            state.ignore("markers")
        elif key in UNSUPPORTED and text not in ("none", "normal"):
            state.ignore(f"the style {key}")


def _conditions_hold(element: Element) -> bool:
    """Whether a browser that is set to English draws an element."""
    languages = element.get("systemLanguage", "en").lower().split(",")
    speaks = any(language.strip().partition("-")[0] == "en" for language in languages)
    return speaks and element.get("requiredExtensions") in (None, "http://www.w3.org/1999/xhtml")
