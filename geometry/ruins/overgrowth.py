"""Rubble at the foot of the walls, ivy up them, and trees where the rooms were."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ..carve.rays import first_hits
from ..carve.solid import Solid
from ..core.arrays import Bools, Floats, lengths, normalized, owners
from ..core.instancing import MeshLibrary
from ..core.mesh import Mesh
from ..core.palette import BLOSSOM, LAWN, LEAVES, WOOD
from ..core.sketch import Sketch, disc
from ..core.solids import spaced_apart
from ..core.triangles import dot, normals_of
from .rooms import Rooms
from .rubble import draw_heap, draw_stone
from .tiles import by_tile

_VARIANTS = 6
_UP = np.array([0, 0, 1])
_LEVEL = 0.9  # the least z of a normal on which something can lie
_UPRIGHT = 0.4  # the most z of a wall's normal
_IVY_CHANCE, _BUSH_CHANCE, _TREE_CHANCE = 0.12, 0.12, 0.18
_HEAP_CHANCE = 0.45
_IVY_RISES = np.arange(0.03, 2.4, 0.075)
_ALL_ROUND = np.array([(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
_COMPASS = np.pad(disc(1, sides=12), ((0, 0), (0, 1)))
_RUBBLE_RADII = {"heap": 0.3, "stone": 0.11}
_SUNK = 0.05  # how far rubble can reach into a wall


class _Scattered(NamedTuple):
    """Copies of one kind of model. One at NaN has found no place."""

    kind: str
    positions: Floats  # (n, 3)
    facings: Floats  # (n, 2)
    sizes: Floats


class Overgrowth:
    """Scatters over a ruin. `ground` is the height of the land, if any."""

    def __init__(self, ruin: Solid, ground: float | None, weathering: float, seed: int) -> None:
        self._ruin, self._ground, self._weathering = ruin, ground, weathering
        self._random = np.random.default_rng(seed % 2**32)

    def models(self, rooms: Rooms, bend: Callable[[Floats], Floats]) -> Iterator[Mesh]:
        """Closed bodies, which overlap the ruin and each other, for one tile at a time."""
        feet = bend(np.column_stack([rooms.points, rooms.floors])[rooms.walls])
        outward = np.pad(rooms.outward[rooms.walls], ((0, 0), (0, 1)))
        centers = bend(np.array([(*column.center, column.floor) for column in rooms.columns]))
        centers = centers[self._chosen(centers, _TREE_CHANCE * (0.4 + self._weathering))]
        trees = centers[spaced_apart(centers, 1.6)]
        places = np.vstack([feet, trees])
        for rows in by_tile(places):
            walls, trunks = rows[rows < len(feet)], trees[rows[rows >= len(feet)] - len(feet)]
            self._look_around(places[rows])
            placed = [self._turned("tree", self._landings(trunks, room=0.1), 1.3, 1.8)]
            for grow in (self._rubble, self._ivy, self._bushes):
                placed += grow(feet[walls], outward[walls])
            yield self._model(placed)

    def _look_around(self, places: Floats) -> None:
        """Gather the triangles near some places: those that can be landed on, and the walls."""
        box = np.array([places.min(axis=0) - (1, 1, 0.3), places.max(axis=0) + (1, 1, np.inf)])
        corners = self._ruin.corners(self._ruin.near(box))
        is_wall = np.abs(normalized(normals_of(corners))[:, 2]) < _UPRIGHT
        self._tops, self._walls = corners[~is_wall], corners[is_wall]

    def _model(self, placed: list[_Scattered]) -> Mesh:
        kinds, library = _library()
        models = np.concatenate(
            [np.full(len(each.sizes), kinds.index(each.kind)) for each in placed]
        )
        models = models * _VARIANTS + self._random.integers(_VARIANTS, size=len(models))
        rows = np.vstack(
            [np.column_stack([at, facings, *[sizes] * 3]) for _, at, facings, sizes in placed]
        )
        kept = ~np.isnan(rows[:, 0])
        return library.place(
            models[kept], rows[kept].astype(np.float32), np.zeros((kept.sum(), 4), np.int64)
        )

    def _rubble(self, feet: Floats, outward: Floats) -> Iterator[_Scattered]:
        random = self._random
        heaps = feet + outward * random.choice((-0.22, 0.3), (len(feet), 1))
        heaps = heaps[self._chosen(heaps, _HEAP_CHANCE * self._weathering)]
        yield self._fitted(self._turned("heap", self._landings(heaps, room=0.1), 0.8, 1.4))
        stones = (feet + outward * 0.08)[owners(random.poisson(2.2 * self._weathering, len(feet)))]
        stones[:, :2] += random.normal(0, 0.27, (len(stones), 2))
        yield self._fitted(self._turned("stone", self._landings(stones, room=0.03), 0.6, 1.2))

    def _fitted(self, rubble: _Scattered) -> _Scattered:
        """Rubble made small enough not to come out on a wall's far side, or else left out."""
        found = ~np.isnan(rubble.positions[:, 0])
        kind, (positions, facings, sizes) = rubble.kind, (each[found] for each in rubble[1:])
        radius = _RUBBLE_RADII[kind]
        starts = np.repeat(positions + _UP * 0.04, len(_COMPASS), axis=0)
        ways = np.tile(_COMPASS, (len(positions), 1))
        at, normals = first_hits(starts, starts + ways * 2 * radius, self._walls)
        rooms = np.where(dot(normals, ways) > 0, 0, lengths(at - starts) + _SUNK)
        rooms = np.nan_to_num(rooms, nan=2 * radius).reshape(-1, len(_COMPASS)).min(axis=1)
        sizes = np.minimum(sizes, rooms / radius)
        kept = sizes > 0.5
        return _Scattered(kind, positions[kept], facings[kept], sizes[kept])

    def _ivy(self, feet: Floats, outward: Floats) -> Iterator[_Scattered]:
        """Ivy that climbs the wall's outside from its foot, for as long as it finds wall."""
        random = self._random
        chosen = self._chosen(feet, _IVY_CHANCE * (0.5 + self._weathering))
        feet, outward = feet[chosen, None, None], outward[chosen, None, None]
        shape = len(feet), len(_IVY_RISES), 2  # two cushions at each rise of each vine
        shares = _IVY_RISES[:, None] / random.uniform(0.6, 2.4, (len(feet), 1, 1))
        vigour = np.broadcast_to(1.15 - 0.75 * shares.clip(0, 1), shape)
        drift = np.cumsum(random.normal(0, 0.03, shares.shape), axis=1)
        aside = np.cross(_UP, outward) * random.normal(drift, 0.11 * vigour)[..., None]
        starts = feet + outward * 0.32 + aside + _IVY_RISES[:, None, None] * _UP
        ends = starts - outward * 0.42
        grows, (at, normals) = np.broadcast_to(shares < 1, shape), np.zeros((2, *shape, 3))
        at[grows], normals[grows] = first_hits(starts[grows], ends[grows], self._walls)
        holds = dot(normals, outward) > 0.5
        stops = ~holds.any(axis=2) & (random.random(shape[:2]) < 0.4)
        holds &= stops.cumsum(axis=1)[..., None] == 0
        sizes = vigour * random.uniform(0.8, 1.2, shape)
        yield _Scattered("ivy", at[holds], normalized(normals[holds][:, :2]), sizes[holds])

    def _bushes(self, feet: Floats, outward: Floats) -> Iterator[_Scattered]:
        """Bushes on top of the wall, and inside it at its foot."""
        walls = (feet + outward * 0.05)[self._chosen(feet, _BUSH_CHANCE)]
        tops, normals = first_hits(walls + _UP * 300, walls, self._tops)
        yield self._turned("bush", tops[normals[:, 2] > _LEVEL], 0.5, 0.9)
        inside = (feet - outward * 0.1)[self._chosen(feet, _BUSH_CHANCE)]
        yield self._turned("bush", self._landings(inside, room=0), 0.9, 1.5)

    def _landings(self, places: Floats, room: float) -> Floats:
        """The floor near the height of each place, if it is there for `room` all round, or NaN."""
        probes = (places[:, None] + _ALL_ROUND * room).reshape(-1, 3)
        at, normals = first_hits(probes + _UP * 0.1, probes - _UP * 0.25, self._tops)
        if self._ground is not None:
            on_land = np.isnan(at[:, 0]) & (probes[:, 2] - 0.25 < self._ground)
            at[on_land], normals[on_land] = probes[on_land], _UP
            at[on_land, 2] = self._ground
        is_floor = normals[:, 2].reshape(-1, len(_ALL_ROUND)) > _LEVEL
        lies = is_floor[:, 0] & ((~is_floor).sum(axis=1) <= 1)
        return np.where(lies[:, None], at[:: len(_ALL_ROUND)], np.nan)

    def _chosen(self, places: Floats, chance: float) -> Bools:
        return self._random.random(len(places)) < chance

    def _turned(self, kind: str, positions: Floats, smallest: float, largest: float) -> _Scattered:
        """Copies that face any way."""
        angles = self._random.uniform(0, 2 * np.pi, len(positions))
        sizes = self._random.uniform(smallest, largest, len(positions))
        return _Scattered(kind, positions, np.column_stack([np.cos(angles), np.sin(angles)]), sizes)


@cache
def _library() -> tuple[list[str], MeshLibrary]:
    drawings: dict[str, Callable[[Sketch, np.random.Generator], None]] = {
        "stone": draw_stone,
        "heap": draw_heap,
        "ivy": _ivy,
        "bush": _bush,
        "tree": _tree,
    }
    models = []
    for draw in drawings.values():
        for variant in range(_VARIANTS):
            draw(sketch := Sketch(), np.random.default_rng(variant))
            models.append(sketch.model())
    return list(drawings), MeshLibrary(models)


def _ivy(sketch: Sketch, random: np.random.Generator) -> None:
    """A cushion of leaves on a wall that faces +y."""
    angles = (np.arange(6) + random.uniform(-0.25, 0.25, 6)) * np.pi / 3
    rim = np.column_stack([-np.cos(angles), np.zeros(6), np.sin(angles)]) * 0.1
    rings = [rim + (0, -0.02, 0), rim * 0.6 + (0, random.uniform(0.03, 0.055), 0)]
    paint = int(random.choice((LEAVES, LEAVES + 1, LEAVES + 2, LAWN - 2)))
    sketch.loft(rings, paint - 1, caps=(paint, paint))


def _bush(sketch: Sketch, random: np.random.Generator) -> None:
    for index, radius in enumerate((0.1, 0.075, 0.059)):
        x, y = random.normal(0, 0.045, 2) * min(index, 1) + 0.03 * index
        is_blossom = index == 2 and random.random() < 0.3
        paint = BLOSSOM if is_blossom else (LEAVES + 1, LAWN - 1)[index % 2]
        sketch.ball((x, y, radius * 0.5), radius, paint, stretch=0.85)


def _tree(sketch: Sketch, random: np.random.Generator) -> None:
    """A tall, thin sapling."""
    fork = np.array([*random.normal(0, 0.03, 2), 0.42])
    sketch.beam(np.array([(0, 0, -0.02), fork * (0.2, 0.2, 0.5), fork]), 0.04, WOOD - 1)
    for index in range(11):
        share, angle = index / 10, 2.4 * index
        away = 0.22 * np.sqrt(1 - share)
        tip = fork + (away * np.cos(angle), away * np.sin(angle), 0.14 + 0.33 * share)
        if index < 3:
            sketch.beam([fork - (0, 0, 0.03 * index + 0.02), tip], 0.02, WOOD - 1)
        paint = int(random.choice((LEAVES + 1, LAWN - 2, LAWN - 1)))
        sketch.ball(tip, random.uniform(0.085, 0.125), paint, stretch=0.75)
