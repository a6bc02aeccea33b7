"""Stone bridges that carry a road over water. Lengths are in the road's scale."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats, Ints
from ...core.instancing import place_copies, placements_at
from ...core.mesh import Mesh
from ...core.palette import ASHLAR, STONE, TRIM
from ...core.sketch import Sketch, rectangle
from ...core.solids import fan, swept, upright
from ..land import Land
from ..paths.lines import runs_where
from .bridge_spans import BridgeSpan
from .edges import RoadEdges

_Stations: TypeAlias = tuple[Floats, Floats]  # the center line, and the direction to its left

WALL = 0.12  # from the road's edge to the bridge's face

_VOUSSOIRS, _COLLIDER_STONES = 13, 4
_CROWN, _RING = 0.26, 0.13  # an arch's depth below the road, and its ring's thickness
_PARAPET = 0.17
# (offset, height) from the road's edge: a parapet's inner face, its coping, its outer face, a
# string course, and the underside that shows where a corner juts out.
_UPPER_WALL = np.array(
    [
        *((0, -0.02), (0, _PARAPET), (-0.02, _PARAPET), (-0.02, _PARAPET + 0.04)),
        *((WALL + 0.02, _PARAPET + 0.04), (WALL + 0.02, _PARAPET), (WALL, _PARAPET), (WALL, 0)),
        *((WALL + 0.03, -0.01), (WALL + 0.03, -0.06), (WALL, -0.07), (0, -0.12)),
    ]
)
_UPPER_PAINTS = np.array([STONE, *[TRIM] * 5, STONE, *[ASHLAR] * 3, STONE - 1, STONE])
_COPINGS = {"COBBLES": TRIM, "DIRT": ASHLAR - 1}
_POST_TOP = _PARAPET + 0.08
_POST_CAP = np.array([(0.01, 0), (0.035, 0), (0.035, 0.04), (-0.05, 0.08)]) + (0, _POST_TOP)
_CUTWATER = np.array([(0, -0.25), (0.22, -0.25), (0.54, 0), (0.22, 0.25), (0, 0.25)])
_SOLID_PIER = np.array([(1, 0), (0.7, 0.2), (-0.7, 0.2), (-1, 0), (-0.7, -0.2), (0.7, -0.2)])


def parapet(edges: RoadEdges, run: Ints, scales: Floats) -> Mesh:
    """The wall along a run of a deck's edge."""
    copings = np.where(edges.surfaces[run[:-1], None] == "DIRT", _COPINGS["DIRT"], TRIM)
    paints = np.where(_UPPER_PAINTS == TRIM, copings, _UPPER_PAINTS)
    return edges.bar(run, _UPPER_WALL, scales, paints)


def stone_bridge(span: BridgeSpan, land: Land, edges: RoadEdges, lamp: Mesh) -> Iterator[Mesh]:
    """All of a bridge but its deck and parapets. `lamp` is the model for the top of a pier."""
    inner, outer, soffit, rise = _arches(span, land, _VOUSSOIRS)
    face, top = _face(span), outer[0][:, 2] - 0.04 * span.scale
    ring, proud = soffit + _RING * span.road.width * rise, face + 0.015 * span.scale
    ring = np.minimum(ring, top)
    profile = [(inner, 0, soffit), (inner, proud, soffit), (outer, proud, ring)]
    paints = np.tile([STONE - 1, ASHLAR, ASHLAR, STONE], (len(soffit) - 1, 1))
    paints[1::2, 1:3] -= 1
    yield from _sides([*profile, (outer, face, ring), (outer, face, top)], paints)
    yield from _round_ends(span, soffit[0])
    yield from _piers(span, land, edges, lamp)


def bridge_collider(span: BridgeSpan, land: Land) -> Iterator[Mesh]:
    """Plain arches, up to the deck."""
    line, _, soffit, _ = _arches(span, land, _COLLIDER_STONES)
    face, deck = _face(span), line[0][:, 2] - 0.02 * span.scale
    yield from _sides([(line, 0, soffit), (line, face, soffit), (line, face, deck)], STONE)
    yield from _round_ends(span, soffit[0])


def solid_bridge(span: BridgeSpan, land: Land, edges: RoadEdges) -> Iterator[Mesh]:
    """A bridge as closed bodies for a print: its arches, thick parapets and piers."""
    width, face = span.road.width, _face(span)
    inner, outer, soffit, _ = _arches(span, land, _VOUSSOIRS)

    def bar(centers: Floats, lefts: Floats, offsets: ArrayLike, heights: Floats) -> Mesh:
        rings = centers[:, None] + lefts[:, None] * np.reshape(offsets, (-1, 1))
        rings[..., 2] = heights
        return swept(rings, fan(4))

    # A foot is a little narrower than its pier, so that no two stations coincide.
    centers, lefts = np.where((soffit == soffit[0])[:, None], outer, inner)
    deck = centers[:, 2]
    soffit = np.minimum(soffit, deck - _CROWN * width)
    heights = np.column_stack([soffit, soffit, deck, deck])
    yield bar(centers, lefts, [face, -face, -face, face], heights)
    count = int(np.clip(4 * span.length / width, 2, len(span.rows)))
    centers, lefts = span.stations(np.linspace(0.01, 0.99, count) * span.length)
    inside, outside = 0.42 * width, face + 0.04 * span.scale
    for side in (1, -1):
        is_clear = edges.clearance(centers + side * face * lefts) > 0
        for run in (run for run in runs_where(is_clear, closed=False) if len(run) > 1):
            heights = centers[run, 2:] + np.repeat([-0.1 * width, _POST_TOP * span.scale], 2)
            offsets = side * np.array([outside, inside, inside, outside])
            yield bar(centers[run], lefts[run], offsets, heights)
    for center, (x, y, _) in zip(*span.stations(span.piers), strict=True):
        plan = center[:2] + _SOLID_PIER @ [(x, y), (-y, x)] * face / (0.5 + WALL)
        yield upright(plan, soffit.min() - 0.01 * width, center[2] - 0.05 * width)


def _face(span: BridgeSpan) -> float:
    return span.road.width / 2 + WALL * span.scale


class _Arches(NamedTuple):
    inner: _Stations  # on the arches' underside
    outer: _Stations  # round their rings
    soffit: Floats  # the height of the underside
    rise: Floats  # from 0 at a pier to 1 at a crown


def _arches(span: BridgeSpan, land: Land, stones: int) -> _Arches:
    ground, width, bays = land.ground, span.road.width, np.diff(span.openings)
    # Two more stations on either side of an arch: its foot, and one on the way to the pier.
    angles = np.pad(np.linspace(0, np.pi, stones + 1), 2, mode="edge")
    room = np.abs(span.openings - np.column_stack([span.piers[:-1], span.piers[1:]]))

    def along(ring: float) -> Floats:
        radii = bays / 2 + np.minimum(ring, 0.55 * room.min(axis=1, keepdims=True))
        within = span.openings.mean(axis=1, keepdims=True) - radii * np.cos(angles)
        within[:, [0, -1]] = span.openings + 0.7 * room * (-1, 1)
        return np.concatenate([[0], within.ravel(), [span.length]])

    def per_station(values: np.ndarray) -> Floats:
        return np.pad(np.broadcast_to(values, (len(bays), len(angles))).ravel(), 1, mode="edge")

    inner, outer = span.stations(along(0)), span.stations(along(_RING * width))
    (centers, lefts), rise = inner, per_station(np.sin(angles))
    is_foot = per_station(np.pad(np.zeros(stones + 1, bool), 2, constant_values=True))
    water = land.waters.surface_at(centers[1:-1, :2]).reshape(len(bays), -1).max(axis=1)
    crown = centers[:, 2] - _CROWN * width
    spring = np.maximum(crown - per_station(0.5 * bays), per_station(water[:, None]) + 0.06 * width)
    spring = np.minimum(spring, crown)
    beds = ground.height_at(
        (centers + np.reshape([-1, 0, 1], (3, 1, 1)) * _face(span) * lefts)[..., :2]
    )
    foot = max(min(beds.min(), spring.min()) - 0.5 * width, _lowest(land))
    return _Arches(inner, outer, np.where(is_foot, foot, spring + (crown - spring) * rise), rise)


def _lowest(land: Land) -> float:
    """The height under which a pier would come out of the terrain's block."""
    return min(0.0, land.ground.lowest)


def _sides(profile: Sequence[tuple[_Stations, float, Floats]], paints: ArrayLike) -> Iterator[Mesh]:
    """Both sides of a section, of which each point has stations, an offset and heights."""
    for side in (1, -1):
        rows = np.stack([at + left * side * offset for (at, left), offset, _ in profile], 1)
        rows[..., 2] = np.column_stack([heights for _, _, heights in profile])
        wall = Mesh.sheet(rows, paints)
        yield wall if side > 0 else wall.flipped()


def _round_ends(span: BridgeSpan, foot: float) -> Iterator[Mesh]:
    """A round pier under each end of the road, be it in the open or on another bridge."""
    for x, y, z in span.stations(span.piers[span.open_ends])[0]:
        sketch, radius = Sketch(), _face(span) - 0.01 * span.scale
        sketch.lathe(
            [(radius, foot), (radius, z - 0.05 * span.scale)], STONE, sides=20, at=(x, y, 0)
        )
        yield sketch.model()


def _piers(span: BridgeSpan, land: Land, edges: RoadEdges, lamp: Mesh) -> Iterator[Mesh]:
    """The piers between the arches and at the ends. On a cobbled road, some have a lamp."""
    road, scale, last = span.road, span.scale, len(span.piers) - 1
    lamp = place_copies(lamp, placements_at(np.array([(0.6, 0, _POST_TOP + 0.07)]), 0.0, 0.8))
    centers, lefts = span.stations(span.piers)
    is_loop = span.rows[0] == span.rows[-1]
    for side in (1, -1):
        outwards = side * lefts
        origins = centers + outwards * (road.width - scale) / 2
        posts, beyond = (origins + reach * scale * outwards for reach in (0.55, 1))
        stands = np.ones(last + 1, bool)
        for shift in (-0.16, 0.16):
            stands &= edges.clearance(posts + shift * scale * np.cross(lefts, (0, 0, 1))) > 0
        stands[span.open_ends + [last] * int(is_loop)] = False
        beds, waters = land.ground.height_at(beyond[:, :2]), land.waters.surface_at(beyond[:, :2])
        for index in np.flatnonzero(stands):
            origin, bed, water = origins[index], beds[index], waters[index]
            foot = max(min(bed, origin[2]) - scale / 2, _lowest(land))
            foot, surface = (np.array([foot, water]) - origin[2]) / scale
            pier = _pier(foot, surface if bed < water else None, _COPINGS[road.surface])
            if road.surface == "COBBLES" and (index in (0, last) or index % 2 == (side > 0)):
                pier = Mesh.join([pier, lamp])
            turn = np.arctan2(outwards[index, 1], outwards[index, 0])
            yield place_copies(pier, placements_at(origin[None], turn, scale))


def _pier(foot: float, water: float | None, coping: int) -> Mesh:
    """One side of a pier, facing +x from a road whose edge is at 0.5."""

    def ring(plan: Floats, z: float) -> Floats:
        return np.column_stack([plan, np.full(len(plan), z)])

    sketch = Sketch()
    posts = [
        ring(rectangle((0.5 - grown, 0.58 + WALL + grown), (-0.12 - grown, 0.12 + grown)), z)
        for grown, z in ((0.01, foot), *_POST_CAP)
    ]
    sketch.loft(posts, [[ASHLAR - 1], *[[coping]] * 3], caps=(None, coping))
    if water is not None:
        steps = ((1, min(foot, water)), (1, water + 0.22), (0.3, water + 0.45))
        rings = [ring(_CUTWATER * size + (0.5, 0), min(z, -0.08)) for size, z in steps]
        sketch.loft(rings, [[STONE], [ASHLAR]])
    return sketch.model()
