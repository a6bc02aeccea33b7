"""The shape that a grid fills: closed rings, checked and cleaned."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..core.arrays import Floats, is_listing
from ..core.errors import StonewrightError
from ..core.plane import Points, cross, describe, extent, ring_area, to_points, to_xy
from ..core.steps import Steps, finish
from ..maps.frames import MapFrame
from .crossings import Tangle, find_tangle
from .nesting import nesting_depths

MAX_POINTS = 1_000_000
MAX_RINGS = 10_000
MAX_COORDINATE = 1e15
# A ring narrower than this share of its length has no area.
FLATNESS = 1e-9
# A twist above this share of a ring's area is refused at once. A smaller one may be a slip far
# below the edge length, so it is judged when that is known.
MAX_TANGLE_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class Outline:
    """Land is wherever `rings` wind round a point, less whatever lies in one of the `holes`."""

    rings: tuple[Floats, ...]  # (n, 2) each: land counter-clockwise, lakes within it clockwise
    # (n, 2) each, clockwise; they cut through any number of rings. One that is counter-clockwise
    # is an island in another.
    holes: tuple[Floats, ...] = ()
    tangles: tuple[Tangle, ...] = ()  # small self-crossings
    frame: MapFrame | None = None  # where it lies on a map
    notes: tuple[str, ...] = ()  # what the user should be told of how it was read

    @classmethod
    def from_points(cls, outer: Any, holes: Iterable[Any] = ()) -> Self:
        """One ring and its holes, each a sequence of (x, y) or (x, y, z) in either direction."""
        rings, tangles = finish(_checked([_read(outer, "The outline")], ["The outline"]))
        return finish(cls((to_xy(rings[0]),), (), tangles).with_holes(holes))

    @classmethod
    def from_rings(cls, rings: Iterable[Any], *, may_cross: bool = False) -> Self:
        """Rings in any order, as text and drawings have them.

        A ring within a ring is a lake, and one within that an island. Rings that overlap are
        joined. Stray rings with no area are left out. With `may_cross` a ring may overlap itself
        too, as the letters of variable fonts do.
        """
        read = [_read(ring, "The outline") for ring in _listed(rings, "rings")]
        if not read:
            raise StonewrightError("The outline is empty. Give it at least one closed shape.")
        solid = [ring for ring in read if _has_area(ring)] or read
        solid, tangles = finish(_checked(solid, ["The outline"] * len(solid), may_cross))
        solid = list({np.sort(ring).tobytes(): ring for ring in solid}.values())
        directions = np.where(nesting_depths(solid) % 2, -1, 1)
        turned = (to_xy(ring[::step]) for ring, step in zip(solid, directions, strict=True))
        return cls(tuple(turned), (), tangles)

    def with_holes(self, holes: Iterable[Any]) -> Steps[Self]:
        """This outline with more holes, which may overlap each other and cross the border."""
        listed = _listed(holes, "holes")
        names = [f"Hole {number + 1}" for number in range(len(listed))]
        rings, tangles = yield from _checked(list(map(_read, listed, names)), names)
        added = tuple(to_xy(ring[::-1]) for ring in rings)
        return replace(self, holes=self.holes + added, tangles=self.tangles + tangles)

    def moved(self, origin: Floats, scale: float = 1.0) -> Self:
        """This outline with `origin` at (0, 0), then scaled. It keeps its place on its map."""
        return replace(
            self,
            rings=tuple((ring - origin) * scale for ring in self.rings),
            holes=tuple((ring - origin) * scale for ring in self.holes),
            tangles=tuple(each._replace(area=each.area * scale**2) for each in self.tangles),
            frame=self.frame and self.frame.moved(origin, scale),
        )

    def mapped(self, move: Callable[[Floats], Floats]) -> Self:
        """This outline with each (n, 2) ring moved, which may mirror it. It loses its frame."""
        rings, holes = (list(map(move, each)) for each in (self.rings, self.holes))
        scale = ring_area(to_points(rings[0])) / ring_area(to_points(self.rings[0]))
        step = -1 if scale < 0 else 1
        return replace(
            self,
            rings=tuple(ring[::step] for ring in rings),
            holes=tuple(ring[::step] for ring in holes),
            tangles=tuple(each._replace(area=each.area * abs(scale)) for each in self.tangles),
            frame=None,
        )

    @property
    def all_rings(self) -> tuple[Floats, ...]:
        """Every ring and hole, each with the land on its left."""
        return self.rings + self.holes


def crossing_error(name: str, tangle: Tangle) -> StonewrightError:
    return StonewrightError(
        f"{name} crosses itself at {describe(tangle.place)}. "
        "Move the points there so that no two edges cross."
    )


def _listed(rings: Iterable[Any], name: str) -> list[Any]:
    if not is_listing(rings):
        raise StonewrightError(f"The {name} are not a list. Give a list of lists of (x, y) points.")
    listed = list(rings)
    if len(listed) > MAX_RINGS:
        raise StonewrightError(
            f"The outline has {len(listed):,} {name}, and the limit is {MAX_RINGS:,}. "
            "Delete the smallest, or make several grids."
        )
    return listed


def _read(ring: Any, name: str) -> Points:
    """A ring's points, without repeats."""
    example = "[(0, 0), (9, 0), (0, 9)]"
    malformed = f"{name} is not a list of points. Give (x, y) pairs, as in {example}."
    try:
        xy = np.array(ring if isinstance(ring, np.ndarray) else list(ring), dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise StonewrightError(malformed) from None
    if xy.size == 0:
        return np.zeros(0, dtype=complex)
    if xy.ndim != 2 or xy.shape[1] not in (2, 3):
        raise StonewrightError(malformed)
    unusable = ~(np.abs(xy[:, :2]) <= MAX_COORDINATE).all(axis=1)
    if unusable.any():
        raise StonewrightError(
            f"{name} has a coordinate that is NaN, infinite or beyond {MAX_COORDINATE:g}, in its "
            f"point at index {np.argmax(unusable)}. Correct or remove that point."
        )
    points = to_points(xy)
    points = points[np.r_[True, points[1:] != points[:-1]]]
    return points[:-1] if len(points) > 1 and points[0] == points[-1] else points


def _has_area(ring: Points) -> bool:
    if len(ring) < 3:
        return False
    local = ring - ring[0]
    longest = local[np.argmax(np.abs(local))]
    return bool(np.abs(cross(local, longest)).max() > FLATNESS * abs(longest) ** 2)


def _checked(
    rings: list[Points], names: list[str], may_cross: bool = False
) -> Steps[tuple[list[Points], tuple[Tangle, ...]]]:
    """The rings turned counter-clockwise, and their small tangles. A non-shape is refused."""
    if (count := sum(map(len, rings))) > MAX_POINTS:
        raise StonewrightError(
            f"The outline has {count:,} points, and the limit is {MAX_POINTS:,}. Simplify it."
        )
    turned, tangles = [], []
    for done, (ring, name) in enumerate(zip(rings, names, strict=True)):
        yield done / len(rings)
        if len(ring) < 3:
            raise StonewrightError(
                f"{name} has fewer than three different points. Add points to enclose an area."
            )
        area, no_area = ring_area(ring), FLATNESS * extent(ring) ** 2
        turned.append(ring if area > 0 else ring[::-1])
        tangle = find_tangle(turned[-1], no_area) if _has_area(ring) and not may_cross else None
        if tangle and tangle.area > MAX_TANGLE_SHARE * abs(area):
            raise crossing_error(name, tangle)
        if abs(area) <= no_area:
            raise StonewrightError(
                f"{name} has no area: seen from above, its points lie on a line. "
                "Spread them out in x and y."
            )
        tangles += [tangle] if tangle else []
    return turned, tuple(tangles)
