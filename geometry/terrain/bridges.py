"""Stone bridges that carry the road over water. Lengths are in road widths."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Floats, Ints, normalized
from ..core.instancing import place_copies, placements_at
from ..core.mesh import Mesh
from ..core.palette import ASHLAR, STONE, TRIM
from ..core.sketch import Sketch, rectangle
from ..core.solids import fan, swept, upright
from .heightfield import Heightfield
from .paths import LaidRoad
from .paving import GUARD, is_off_road

# Round a bridge's section: the stations, an offset from them, and a height at each.
_Profile: TypeAlias = Sequence[tuple[tuple[Floats, Floats], float, Floats]]

_BAY = 2.3  # from one pier to the next
_PIER = 0.1  # half a pier's thickness, as a share of a bay
_VOUSSOIRS, _COLLIDER_STONES = 13, 4
_FACE = 0.62
_CROWN, _RING = 0.26, 0.13  # an arch's depth below the road, and its ring's thickness
_PARAPET = 0.17
# (offset, height) above the spandrel: a string course, the parapet, its coping and its inner face.
_UPPER_WALL = np.array(
    [
        *((_FACE, -0.07), (_FACE + 0.03, -0.06), (_FACE + 0.03, -0.01), (_FACE, 0.0)),
        *((_FACE, _PARAPET), (_FACE + 0.02, _PARAPET), (_FACE + 0.02, _PARAPET + 0.04)),
        *((0.48, _PARAPET + 0.04), (0.48, _PARAPET), (0.5, _PARAPET), (0.5, -0.02)),
    ]
)
_PAINTS = [STONE - 1, ASHLAR, ASHLAR, STONE, *[ASHLAR] * 3, STONE, *[TRIM] * 5, STONE]
_POST_TOP = _PARAPET + 0.08
_POST_CAP = np.array([(0.01, 0), (0.035, 0), (0.035, 0.04), (-0.05, 0.08)]) + (0, _POST_TOP)
_CUTWATER = np.array([(0, -0.25), (0.22, -0.25), (0.54, 0), (0.22, 0.25), (0, 0.25)])
_SOLID_PIER = np.array([(1, 0), (0.7, 0.2), (-0.7, 0.2), (-1, 0), (-0.7, -0.2), (0.7, -0.2)])
_RING_FACES, _PARAPET_FACES = slice(1, 3), slice(7, None)


def bridges(road: LaidRoad, ground: Heightfield, water: float, lamp: Mesh) -> Iterator[Mesh]:
    """The parts of every bridge. `lamp` is the model for the top of a pier."""
    lamp = place_copies(lamp, placements_at(np.array([(0.6, 0, _POST_TOP + 0.07)]), 0.0, 0.8))
    for run in _runs(road):
        yield from _walls(road, ground, water, run)
        yield from _piers(road, ground, water, run, _bays(road, run), lamp)


def bridge_colliders(road: LaidRoad, ground: Heightfield, water: float) -> Iterator[Mesh]:
    """Plain arches, and walls where the parapets are. The deck is the road's own collider."""
    for run in _runs(road):
        line, _, soffit, _ = _arches(road, ground, water, run, _COLLIDER_STONES)
        deck, top = (line[0][:, 2] + height * road.width for height in (-0.02, GUARD))
        section = [(0, soffit), (_FACE, soffit), (_FACE, deck), (_FACE, top), (0.5, top)]
        profile = [(line, offset, heights) for offset, heights in (*section, (0.5, deck))]
        yield from _sides(road, profile, np.full((len(deck) - 1, 5), STONE), slice(2, None))


def solid_bridges(road: LaidRoad, ground: Heightfield, water: float) -> Iterator[Mesh]:
    """Every bridge as closed bodies for a print: its arches, thick parapets and piers."""
    width = road.width
    for run in _runs(road):
        inner, outer, soffit, _ = _arches(road, ground, water, run, _VOUSSOIRS)
        # A foot is a little narrower than its pier, so that no two stations coincide.
        centers, lefts = np.where((soffit == soffit[0])[:, None], outer, inner)
        deck = centers[:, 2]
        soffit = np.minimum(soffit, deck - _CROWN * width)
        bars = [(np.array([1, -1, -1, 1]) * _FACE, np.column_stack([soffit, soffit, deck, deck]))]
        for side in (1, -1):
            top = deck[:, None] + np.array([-0.1, -0.1, _POST_TOP, _POST_TOP]) * width
            bars.append((side * np.array([_FACE + 0.04, 0.42, 0.42, _FACE + 0.04]), top))
        for is_parapet, (offsets, heights) in enumerate(bars):
            rings = centers[:, None] + lefts[:, None] * offsets[:, None] * width
            rings[..., 2] = heights
            yield swept(rings[1:-1] if is_parapet else rings, fan(4))
        piers = _stations(road, run, np.linspace(0, 1, _bays(road, run) + 1))
        for center, (x, y, _) in zip(*piers, strict=True):
            plan = center[:2] + _SOLID_PIER @ [(x, y), (-y, x)] * width
            yield upright(plan, soffit.min() - 0.01 * width, center[2] - 0.05 * width)


def _bays(road: LaidRoad, run: Ints) -> int:
    return max(1, round(len(run) * road.spacing / road.width / _BAY))


def _runs(road: LaidRoad) -> list[Ints]:
    """The indices of the road's points on each bridge, in order."""
    order = np.roll(np.arange(len(road.points)), -int(road.bridged.argmin()) * road.closed)
    if road.closed and road.bridged.all():
        return [np.append(order, 0)]
    runs = np.split(order, np.flatnonzero(np.diff(road.bridged[order])) + 1)
    return [run for run in runs if road.bridged[run[0]] and len(run) > 1]


def _stations(road: LaidRoad, run: Ints, shares: Floats) -> tuple[Floats, Floats]:
    """The center line, and the direction to its left, at shares of the way along a bridge."""
    values = np.hstack([road.points, road.lefts])[run]
    known = np.linspace(0, 1, len(run))
    found = np.column_stack([np.interp(shares, known, column) for column in values.T])
    return found[:, :3], normalized(np.pad(found[:, 3:], ((0, 0), (0, 1))))


class _Arches(NamedTuple):
    """A bridge's stations, each with the center line and the direction to its left."""

    inner: tuple[Floats, Floats]  # on the arches' underside
    outer: tuple[Floats, Floats]  # round their rings
    soffit: Floats  # the height of the underside
    rise: Floats  # from 0 at a pier to 1 at a crown


def _arches(road: LaidRoad, ground: Heightfield, water: float, run: Ints, stones: int) -> _Arches:
    width, bays = road.width, _bays(road, run)
    angles = np.concatenate([[0], np.linspace(0, np.pi, stones + 1), [np.pi]])

    def along(radius: float) -> Floats:
        within = 0.5 - radius * np.cos(angles)
        return np.concatenate([[0], (np.arange(bays)[:, None] + within).ravel() / bays, [1]])

    def per_station(values: np.ndarray) -> Floats:
        return np.pad(np.tile(values, bays), 1, mode="edge")

    inner, outer = (_stations(road, run, along(0.5 - share * _PIER)) for share in (1, 0.45))
    deck, rise = inner[0][:, 2], per_station(np.sin(angles))
    is_foot = per_station(np.isin(np.arange(len(angles)), (0, len(angles) - 1))) > 0
    crown = deck - _CROWN * width
    spring = np.minimum(np.maximum(crown - _BAY * 0.4 * width, water + 0.06 * width), crown)
    foot = min(float(ground.height_at(inner[0][:, :2]).min()), water) - 0.5 * width
    foot = max(foot, min(0.0, float(ground.heights.min())))
    soffit = np.where(is_foot, foot, spring + (crown - spring) * rise)
    return _Arches(inner, outer, soffit, rise)


def _sides(road: LaidRoad, profile: _Profile, paints: Ints, parapet: slice) -> Iterator[Mesh]:
    """A profile along both sides. Its `parapet` faces give way to a road that crosses."""
    for side in (1, -1):
        across = side * road.width
        rows = np.stack([at + left * across * offset for (at, left), offset, _ in profile], 1)
        rows[..., 2] = np.column_stack([heights for _, _, heights in profile])
        centers, lefts = profile[-1][0]
        is_clear = is_off_road(road, centers + lefts * across * _FACE)
        keep = np.ones(paints.shape, bool)
        keep[:, parapet] = (is_clear[1:] & is_clear[:-1])[:, None]
        wall = Mesh.sheet(rows, paints, keep=keep)
        yield wall if side > 0 else wall.flipped()


def _walls(road: LaidRoad, ground: Heightfield, water: float, run: Ints) -> Iterator[Mesh]:
    """A bridge's two faces, from the middle of the arches' underside up and over the parapets."""
    width = road.width
    inner, outer, soffit, rise = _arches(road, ground, water, run, _VOUSSOIRS)
    ring = soffit + _RING * width * rise
    profile = [
        (inner, 0.0, soffit),
        (inner, _FACE + 0.015, soffit),
        (outer, _FACE + 0.015, ring),
        (outer, _FACE, ring),
        *((outer, offset, outer[0][:, 2] + height * width) for offset, height in _UPPER_WALL),
    ]
    paints = np.tile(_PAINTS, (len(soffit) - 1, 1))
    paints[::2, _RING_FACES] -= 1
    return _sides(road, profile, paints, _PARAPET_FACES)


def _piers(
    road: LaidRoad, ground: Heightfield, water: float, run: Ints, bays: int, lamp: Mesh
) -> Iterator[Mesh]:
    """The piers between the arches and at the ends, some of them with a lamp."""
    width, lowest = road.width, min(0.0, float(ground.heights.min()))
    centers, lefts = _stations(road, run, np.linspace(0, 1, bays + 1))
    for side in (1, -1):
        outwards = lefts * side * width
        for index in np.flatnonzero(is_off_road(road, centers + 0.55 * outwards)):
            center, outward, is_end = centers[index], outwards[index], index in (0, bays)
            bed = float(ground.height_at((center + outward)[:2]))
            foot, surface = (np.array([max(bed - width / 2, lowest), water]) - center[2]) / width
            pier = _pier(foot, surface if bed < water or not is_end else None)
            if is_end or index % 2 == (side > 0):
                pier = Mesh.join([pier, lamp])
            turn = np.arctan2(outward[1], outward[0])
            yield place_copies(pier, placements_at(center[None], turn, width))


def _pier(foot: float, water: float | None) -> Mesh:
    """One side of a pier, facing +x from the road's center line at the origin."""

    def ring(plan: Floats, z: float) -> Floats:
        return np.column_stack([plan, np.full(len(plan), z)])

    sketch = Sketch()
    posts = [
        ring(rectangle((0.5 - grown, _FACE + 0.08 + grown), (-0.12 - grown, 0.12 + grown)), z)
        for grown, z in ((0.01, foot), *_POST_CAP)
    ]
    sketch.loft(posts, [[ASHLAR - 1], [TRIM], [TRIM], [TRIM]], caps=(None, TRIM))
    if water is not None:
        steps = ((1, min(foot, water)), (1, water + 0.22), (0.3, water + 0.45))
        rings = [ring(_CUTWATER * size + (0.5, 0), z) for size, z in steps]
        sketch.loft(rings, [[STONE], [ASHLAR]])
    return sketch.model()
