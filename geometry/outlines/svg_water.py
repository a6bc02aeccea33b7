"""Which faces of a drawing are land, by its colors and by what lies on what."""

from collections import Counter, defaultdict
from typing import Self

import numpy as np

from ..core.arrays import Bools
from ..core.steps import Steps, map_steps
from .svg_colors import WHITE, Rgba
from .svg_drawing import BACKGROUND_COVER
from .svg_faces import SvgFaces

# A shape lies on others if this share of it does. Unless the user has chosen, all of it must,
# since a shape lies mostly on its own shadow.
MOSTLY, WHOLLY = 0.5, 0.999
# A fill that is less opaque than this only shades what is under it.
TINT = 0.5
# A shape of which less than this share shows is an edging or an undercoat, and holds no lake.
EDGING = 0.1
# An unfilled loop is drawn round the land, and is no shore, if fills cover this share of it.
FRAMED = 0.1
# Less than this share of the land is not worth a note.
NOTABLE = 0.02

CHOOSE = "Its colors leave open what is water: {}. To change that, set Land."
AS_LAKE = CHOOSE.format("a shape on one of another color was taken for a lake")
AS_LAND = CHOOSE.format("a shape on one of another color was taken for land")
BACKGROUND_AS_WATER = CHOOSE.format("the background was taken for water")
BACKGROUND_AS_LAND = CHOOSE.format("the background was taken for land")
BLUE_AS_WATER = CHOOSE.format("blue shapes beside the others were taken for water")
BLUE_AS_LAND = "Its blue shapes touch no others, and were taken for land. Delete any that are not."
LOOPS_AS_LAND = "Shapes with no fill were taken for land too. Delete any that are not."
LOOPS_LEFT_OUT = "Lines round its filled shapes were left out. Fill any that are shores."


class LandAndWater:
    """The faces that are land, for one of `LAND_CHOICES`, and `notes` on what was left open."""

    def tell(self, faces: SvgFaces, page_area: float, choice: str) -> Steps[Self]:
        self._faces, self._choice = faces, choice
        self._areas = faces.overlay.areas
        self.notes: dict[str, None] = {}
        self._colors = {index: fill.color for index, fill in faces.fills.items()}
        self._is_looped = self._within_loops(set(faces.signs))
        self._backgrounds = self._find_backgrounds(page_area)
        self._stacks = yield from map_steps(self._telling, faces.stacks)
        # For each fill, its area on each fill directly below it, or on the bare page (-1).
        self._below: dict[int, Counter[int]] = defaultdict(Counter)
        self._shown: Counter[int] = Counter()
        for stack, area in zip(self._stacks, self._areas.tolist(), strict=True):
            for under, index in zip([-1, *stack], stack, strict=False):
                self._below[index][under] += area
            self._shown[stack[-1] if stack else -1] += area
        del self._shown[-1]
        yield 1
        self._unders = {index: self._under(index) for index in self._below}
        self._carriers = {*self._unders.values(), *self._backgrounds}
        self._papers = {WHITE, *(self._colors[index] for index in self._backgrounds)}
        self._is_blue_water = choice == "AUTO" and self._blue_meets_land()
        self._seas = self._find_seas() if choice == "ISLANDS" else set()
        self._is_water: dict[int, bool] = {}
        for index in sorted(self._below):
            self._is_water[index] = choice != "ALL" and self._decide(index)
        self.is_land = self._with_loops()
        return self

    def _find_backgrounds(self, page_area: float) -> set[int]:
        """The boxes that fill the page behind other shapes, or that tint all of it."""
        areas: Counter[int] = Counter()
        for stack, area in zip(self._faces.stacks, self._areas.tolist(), strict=True):
            for index in stack:
                areas[index] += area
        boxes = {
            index
            for index, area in areas.items()
            if self._faces.fills[index].is_page_box and area >= BACKGROUND_COVER**2 * page_area
        }
        if not (others := set(areas) - boxes):
            return boxes if self._is_looped.any() else set()
        last = max(others)
        return {index for index in boxes if index < last or self._colors[index].alpha < 1}

    def _telling(self, stack: list[int]) -> list[int]:
        """A face's fills, less those that say nothing about land: paper and shading."""
        kept: list[int] = []
        is_on_white = False
        for index in stack:
            color = self._colors[index]
            is_white = color.looks_like(WHITE) and self._choice != "ALL"
            if is_white and is_on_white and not (kept or self._faces.fills[index].has_stroke):
                continue  # It cannot be seen, as the box behind a plot cannot.
            if index in self._backgrounds:
                is_on_white = is_white
                is_faint = color.alpha < TINT and not color.is_blue
                is_paper = self._choice == "ALL" or color.looks_like(WHITE) or is_faint
                if color.alpha == 1 or not (kept or is_paper):
                    kept = [] if is_paper else [index]
            elif color.alpha >= TINT or color.is_blue or not kept or kept[-1] in self._backgrounds:
                kept.append(index)
        return kept

    def _blue_meets_land(self) -> bool:
        """Whether blue borders on another color, or lies within a shore that is only a line."""
        blues = {index for index in self._shown if self._colors[index].is_blue}
        is_blue = np.array([bool(stack) and stack[-1] in blues for stack in self._stacks])
        is_other = np.array([bool(stack) and stack[-1] not in blues for stack in self._stacks])
        left, right = self._faces.overlay.neighbors.T
        if (is_blue[left] & is_other[right] | is_other[left] & is_blue[right]).any():
            return True
        blue, looped = self._areas[is_blue].sum(), self._areas[self._is_looped].sum()
        lakes = self._areas[is_blue & self._is_looped].sum()
        if lakes > MOSTLY * blue and looped - lakes > EDGING * looped:
            return True
        if is_blue.any() and is_other.any():
            self.notes[BLUE_AS_LAND] = None
        return False

    def _under(self, index: int) -> int | None:
        """The fill that a fill mainly lies on, if it lies on any."""
        below = self._below[index]
        share = WHOLLY if self._choice == "AUTO" else MOSTLY
        on_fills = Counter({under: area for under, area in below.items() if under >= 0})
        if on_fills.total() <= share * below.total():
            return None
        backgrounds = self._backgrounds.intersection(on_fills)
        if sum(on_fills[each] for each in backgrounds) > (1 - share) * below.total():
            return max(backgrounds)
        return on_fills.most_common(1)[0][0]

    def _find_seas(self) -> set[Rgba]:
        """The colors of the lowest shapes that have another color on them."""
        return {
            self._colors[under]
            for index, under in self._unders.items()
            if under is not None
            and self._unders[under] is None
            and not self._colors[under].looks_like(self._colors[index])
        }

    def _decide(self, index: int) -> bool:
        """Whether a fill is water. Those below it are decided."""
        color, under = self._colors[index], self._unders[index]
        if self._is_blue_water and color.is_blue:
            is_stacked = under is not None or index in self._carriers or self._is_looped.any()
            return bool(is_stacked) or self._guess(index, True, BLUE_AS_WATER)
        if index in self._backgrounds and self._choice == "AUTO":
            return self._is_background_water(index)
        if under is not None and color.looks_like(self._colors[under]):
            return self._is_water[under]
        if self._choice != "AUTO":
            return color in self._seas if under is None else not self._is_water[under]
        is_paper = any(map(color.looks_like, self._papers))
        if under is None:
            is_bite = is_paper and not self._faces.fills[index].has_stroke and self._bites(index)
            return is_bite and self._guess(index, True, AS_LAKE)
        if self._is_water[under] or (self._is_blue_water and not is_paper):
            return False
        if self._shown[under] <= (0 if is_paper else EDGING * self._below[under].total()):
            return False
        is_lake = not color.is_green
        return self._guess(index, is_lake, AS_LAKE if is_lake else AS_LAND)

    def _bites(self, index: int) -> bool:
        """Whether a fill hides a part of land of another color."""
        return any(
            self._shown[under]
            and not self._is_water[under]
            and not self._colors[under].looks_like(self._colors[index])
            for under in self._below[index]
        )

    def _is_background_water(self, index: int) -> bool:
        color = self._colors[index]
        others = [self._colors[each] for each in self._shown if each not in self._backgrounds]
        others = [other for other in others if not other.looks_like(color)]
        if not others:
            return bool(self._is_looped.any())
        if color.is_blue:
            return True
        if self._is_blue_water and all(other.is_blue for other in others):
            return not color.is_green and self._guess(index, False, BACKGROUND_AS_LAND)
        if self._is_blue_water and color.is_green:
            return self._guess(index, False, BACKGROUND_AS_LAND)
        return self._guess(index, True, BACKGROUND_AS_WATER)

    def _guess(self, index: int, is_water: bool, note: str) -> bool:
        if self._shown[index]:
            self.notes[note] = None
        return is_water

    def _within_loops(self, loops: set[int]) -> Bools:
        signs = self._faces.signs
        windings = [sum(signs[k] for k in each if k in loops) for each in self._faces.enclosing]
        return np.array(windings) > 0

    def _with_loops(self) -> Bools:
        """The faces that are land. Unfilled loops lie under all fills but the background."""
        tops = [stack[-1] if stack else -1 for stack in self._stacks]
        is_land = np.array([not self._is_water.get(top, True) for top in tops])
        is_bare = np.array([top < 0 or top in self._backgrounds for top in tops]) & ~is_land
        spare: Counter[int] = Counter()
        for loops, land, area in zip(self._faces.enclosing, is_land, self._areas, strict=True):
            for index in loops:
                spare[index] += area * (FRAMED - land)
        shores = {index for index in spare if spare[index] > 0 or self._choice == "ALL"}
        is_added = is_bare & self._within_loops(shores)
        notable = NOTABLE * self._areas[is_land].sum()
        if notable and self._choice != "ALL":
            if self._areas[is_added].sum() > notable:
                self.notes[LOOPS_AS_LAND] = None
            if self._areas[is_bare & self._is_looped & ~is_added].sum() > notable:
                self.notes[LOOPS_LEFT_OUT] = None
        return is_land | is_added
