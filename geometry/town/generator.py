"""Laying out a flat town: coast, canals, squares, courtyards, rows, towers and bridges.

It only chooses cells and colors, as someone clicking would. The rules make the architecture.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate, groupby
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np

from ..core.noise import perlin
from ..core.palette import WALL_COLORS
from ..core.steps import Steps, between, finish
from .cells import Cell
from .grid_cache import GridCache
from .layouts.distances import depths_of

# Land vertices for each of these features.
_PER_CANAL, _PER_SQUARE, _PER_COURTYARD = 150, 110, 70
_PER_TOWER, _PER_BRIDGE, _PER_PIER, _PER_STILT_HOUSE = 48, 34, 70, 60

_BAY_WIDTH = 4.5  # grid edges
_HILL_WIDTH = 6.0
_LEAST_LAND_WITH_BAYS = 45
_STRAIGHT_ON = 0.72  # the cosine of the sharpest turn that a row takes
_ROW_LENGTHS = (3, 7)
_CANAL_LENGTH = 11
_DEPTH_OF_FULL_HEIGHT = 4.5  # edges from the water
_ANNEX_CHANCE = 0.2
_QUARTER_WIDTH = 10.0
_QUARTER_BORDERS = (-0.08, 0.14)  # values of the noise


class Landmark(NamedTuple):
    """A lone tower, which the style's rules know by its height, its color and its place."""

    storeys: int
    color: int
    land: int  # the land vertices for each one


class GeneratorSettings(NamedTuple):
    """What a style asks of a generated town."""

    quarters: Sequence[Sequence[float]] = ((1,) * WALL_COLORS,) * 3  # each wall color's weight
    tower_color: int = 0  # of gates, and of half the towers
    gate_storeys: int = 4
    banner_colors: Sequence[int] = (0, 5)  # of ramparts and halls
    on_piers: Landmark | None = None
    on_the_shore: Landmark | None = None


def generate_cells(
    cache: GridCache, settings: GeneratorSettings, seed: int, density: float, height: int
) -> dict[Cell, int]:
    return finish(generation_steps(cache, settings, seed, density, height))


def generation_steps(
    cache: GridCache, settings: GeneratorSettings, seed: int, density: float, height: int
) -> Steps[dict[Cell, int]]:
    generator = _Generator(cache, settings, seed, density, height)
    for stage, done in (
        (generator.dig_bays, 0.2),
        (generator.dig_canals, 0.22),
        (generator.build_piers, 0.23),
        (generator.build_courtyards, 0.35),
        (generator.clear_squares, 0.37),
        (generator.build_shore_landmarks, 0.38),
    ):
        stage()
        yield done
    yield from between(0.38, 0.82, generator.build_rows())
    for stage, done in (
        (generator.build_annexes, 0.88),
        (generator.raise_towers, 0.9),
        (generator.build_bridges, 0.96),
        (generator.build_on_stilts, 0.97),
    ):
        stage()
        yield done
    return generator.cells()


class _Generator:
    def __init__(
        self, cache: GridCache, settings: GeneratorSettings, seed: int, density: float, height: int
    ) -> None:
        self.settings = settings
        self.random = Random(seed)
        self.density, self.height = density, height
        self.rings, self.places = cache.rings, cache.places
        xy = cache.adjacency.xy[:-1]
        self.bays = perlin(xy / _BAY_WIDTH + 0.37, seed=seed).tolist()
        self.hills = perlin(xy / _HILL_WIDTH + 0.61, seed=seed + 1).tolist()
        quarter_noise = perlin(xy / _QUARTER_WIDTH + 0.23, seed=seed + 2)
        self.quarters = np.digitize(quarter_noise, _QUARTER_BORDERS).tolist()
        self.inner = set(np.flatnonzero(~cache.grid.outer).tolist())
        self.quay = set(self.inner)
        self.depth = depths_of(self.rings, self.quay)
        self.reserved: set[int] = set()  # streets, squares and gardens
        self.squares: set[int] = set()  # not even an annex goes here
        self.houses: dict[int, tuple[int, int]] = {}  # storeys and color
        self.spans: dict[Cell, int] = {}  # cells with nothing under them

    def cells(self) -> dict[Cell, int]:
        cells = {(vertex, 0): 0 for vertex in self.quay}
        for vertex, (storeys, color) in self.houses.items():
            cells.update({(vertex, layer): color for layer in range(1, storeys + 1)})
        return cells | self.spans

    def dig_bays(self) -> None:
        if len(self.inner) >= _LEAST_LAND_WITH_BAYS:
            self.quay = {v for v in self.inner if self.depth[v] + 4.5 * self.bays[v] > 1.2}
            # No lone posts in the water.
            self.quay = {v for v in self.quay if len(self._among(v, self.quay)) >= 2}
            self.depth = depths_of(self.rings, self.quay)

    def dig_canals(self) -> None:
        dug: set[int] = set()
        for start in self._some(_PER_CANAL, (v for v in self.quay if self.depth[v] == 1)):
            inland = max(self.rings[start], key=lambda v: self.depth.get(v, 0))
            canal = self._walk([start, inland], _CANAL_LENGTH, lambda v: not self._among(v, dug))
            if not self._among(start, dug):
                dug.update(canal)
                causeway = canal[len(canal) // 2]
                self.quay.difference_update(v for v in canal if v != causeway)
                self.reserved.add(causeway)

    def build_piers(self) -> None:
        """Build short piers into the bays. The first few end in a landmark."""
        landmark = self.settings.on_piers
        wanted = 1 + len(self.inner) // landmark.land if landmark else 0
        tips = [v for v in self.inner - self.quay if 1 <= len(self._among(v, self.quay)) <= 2]
        if not tips and len(self.inner) >= _LEAST_LAND_WITH_BAYS // 2:
            tips = [v for v in self.quay if self.depth[v] == 1]
        for tip in self._some(_PER_PIER, tips, at_least=1):
            onward = [
                v for v in self.rings[tip] if v in self.inner and not self._among(v, self.quay)
            ]
            pier = [tip, *onward[:1]]
            self.quay.update(pier)
            self.reserved.update(pier)
            if landmark and wanted:
                wanted -= 1
                self._raise_landmark(pier[-1], landmark)

    def build_courtyards(self) -> None:
        inland = (v for v in self.quay if self.depth.get(v, 0) >= 2)
        wanted = ceil(len(self.quay) / _PER_COURTYARD * self.density)
        for center in self._shuffled(inland):
            garden = {center, *self.rings[center][: self.random.randint(3, 6)]}
            if not wanted or not self._is_vacant(center):
                continue
            border = {v for member in garden for v in self.rings[member]} - garden
            if all(self._is_vacant(v) for v in garden | border):
                wanted -= 1
                self._keep_open(garden)
                middle = self.places[center]
                self._build(sorted(border, key=lambda v: np.angle(self.places[v] - middle)), 0.3)
                self._open_streets(border)

    def clear_squares(self) -> None:
        paved = self.quay - self.houses.keys() - self.squares
        for center in self._some(
            _PER_SQUARE, (v for v in paved if paved.issuperset(self.rings[v]))
        ):
            self._keep_open((center, *self.rings[center]))

    def build_shore_landmarks(self) -> None:
        if not (landmark := self.settings.on_the_shore):
            return
        shore = (v for v in self.quay if self.depth.get(v) == 1 and self._is_vacant(v))
        for vertex in self._some(landmark.land, shore):
            if not self._among(vertex, self.houses):
                self._raise_landmark(vertex, landmark)

    def build_rows(self) -> Steps[None]:
        """Build rows from the middle outwards. The denser the town, the more of the rows touch."""
        wanted = self.density * 0.72 * len(self.quay)
        for _ in range(2):
            for start in sorted(self._shuffled(self.quay), key=lambda v: self.depth.get(v, 0) < 2):
                if len(self.houses) < wanted and self._is_vacant(start):
                    row = self._row_through(start)
                    self._build(row, 1.0 if len(row) > 1 else 0.4)
                    self._open_streets(row, leaving=0.45 * self.density**2)
                    yield min(len(self.houses) / wanted, 1)
            if self.density > 0.7:
                streets = sorted(self.reserved - self.squares)
                self.reserved -= {vertex for vertex in streets if self._is_dead_end(vertex)}

    def build_annexes(self) -> None:
        """Build low wings against tall houses, for porches and terraces."""
        for vertex in self._shuffled(self.quay - self.houses.keys() - self.squares):
            beside = self._among(vertex, self.houses)
            roomy = sum(v in self.quay and v not in self.houses for v in self.rings[vertex]) >= 3
            leans = 1 <= len(beside) <= 2 and all(self.houses[v][0] >= 2 for v in beside)
            if roomy and leans and self.random.random() < _ANNEX_CHANCE * self.density:
                wing = [v for v in self._among(vertex, self.quay) if beside[0] in self.rings[v]]
                wing = [v for v in wing if v not in self.houses and v not in self.squares]
                for member in (vertex, *wing[: self.random.randint(0, 2)][:1]):
                    self.houses[member] = 1, self.houses[beside[0]][1]

    def raise_towers(self) -> None:
        towers: set[int] = set()
        for vertex in self._some(_PER_TOWER, self.houses, at_least=1):
            beside = self._among(vertex, self.houses)
            near = any(self._among(v, towers) for v in self.rings[vertex])
            if beside and not near and self.height > 1:
                towers.add(vertex)
                skyline = max(self.houses[v][0] for v in (vertex, *beside))
                color = self.random.choice((self.settings.tower_color, self.houses[vertex][1]))
                self.houses[vertex] = skyline + self.random.choice((1, 2, 2, 3)), color

    def build_bridges(self) -> None:
        """Bridge streets and canals between houses that face each other."""
        wanted = 1 + len(self.quay) // _PER_BRIDGE
        bridged: set[int] = set()
        gaps = self._shuffled(self.inner - self.houses.keys() - self.squares)
        for vertex in sorted(gaps, key=self.quay.__contains__):
            tall = [v for v in self._among(vertex, self.houses) if self.houses[v][0] >= 2]
            if len(bridged) >= wanted or len(tall) > 4 or self._among(vertex, bridged):
                continue
            if any(self._ahead(v, vertex, tall.__contains__) is not None for v in tall):
                bridged.add(vertex)
                storeys, color = min(self.houses[v] for v in tall)
                self.spans[vertex, min(storeys, 3)] = color

    def build_on_stilts(self) -> None:
        water = self.inner - self.quay - self.squares
        shallows = (v for v in water if len(self._among(v, self.houses)) == 1)
        for vertex in self._some(_PER_STILT_HOUSE, shallows):
            (host,) = self._among(vertex, self.houses)
            if self._among(host, self.houses):
                layers = range(1, min(self.houses[host][0], 2) + 1)
                self.spans.update(dict.fromkeys(((vertex, k) for k in layers), self._color(vertex)))

    def _raise_landmark(self, vertex: int, landmark: Landmark) -> None:
        if self.height > 1 and self.density > 0:
            self.houses[vertex] = landmark.storeys, landmark.color
            self._keep_open(self.rings[vertex])

    def _row_through(self, start: int) -> list[int]:
        """The longest of the rows that could run through a vertex, along the coast if it can."""
        length = self.random.randint(*_ROW_LENGTHS)
        rows = [[start]]
        for second in filter(self._is_vacant, self.rings[start]):
            half = self._walk([start, second], length // 2 + 1, self._is_vacant)
            rows.append(self._walk(half[::-1], length, self._is_vacant))
        return max(rows, key=lambda row: len(row) - 0.8 * self._change_of_depth(row))

    def _change_of_depth(self, row: list[int]) -> int:
        depths = [self.depth.get(v, 0) for v in row]
        return max(depths) - min(depths)

    def _build(self, row: list[int], tallness: float) -> None:
        """Build houses of one or two cells, under a roofline that steps now and then."""
        depth = sum(self.depth.get(v, 1) for v in row) / len(row)
        rise = min(1.0, max(0.0, (depth - 0.8) / _DEPTH_OF_FULL_HEIGHT + 0.9 * self.hills[row[0]]))
        storeys = round(1 + (self.height - 1) * (0.15 + 0.85 * rise) * tallness)
        numbers = list(accumulate(int(self.random.random() < 0.7) for _ in row))
        color = -1
        for _, house in groupby(zip(numbers, row, strict=True), key=lambda pair: pair[0]):
            vertices = [vertex for _, vertex in house]
            color = self._color(vertices[0], unlike=color)
            step = self.random.choices((0, 1, -1), (7, 1.5, 1.5))[0]
            storeys = min(max(storeys + step, 1), self.height)
            self.houses.update(dict.fromkeys(vertices, (storeys, color)))

    def _color(self, vertex: int, unlike: int = -1) -> int:
        quarter = self.settings.quarters[self.quarters[vertex]]
        weights = [0 if color == unlike else weight for color, weight in enumerate(quarter)]
        return self.random.choices(range(len(weights)), weights)[0]

    def _keep_open(self, vertices: Collection[int]) -> None:
        self.reserved.update(vertices)
        self.squares.update(vertices)

    def _open_streets(self, built: Iterable[int], leaving: float = 0.0) -> None:
        beside = sorted({v for member in built for v in self.rings[member]})
        self.reserved.update(v for v in beside if self.random.random() >= leaving)

    def _is_vacant(self, vertex: int) -> bool:
        return vertex in self.quay and vertex not in self.reserved and vertex not in self.houses

    def _is_dead_end(self, vertex: int) -> bool:
        return (
            len(self._among(vertex, self.houses)) >= 2 and self.random.random() < self.density - 0.6
        )

    def _walk(self, path: list[int], length: int, allowed: Callable[[int], bool]) -> list[int]:
        """A path carried on as straight as the grid allows."""
        while len(path) < length:
            step = self._ahead(path[-2], path[-1], lambda v: v in self.quay and allowed(v))
            if step is None or step in path:
                break
            path.append(step)
        return path

    def _ahead(self, last: int, here: int, allowed: Callable[[int], bool]) -> int | None:
        def straightness(vertex: int) -> float:
            turn = (self.places[vertex] - self.places[here]) / (
                self.places[here] - self.places[last]
            )
            return turn.real / abs(turn)

        best = max(filter(allowed, self.rings[here]), key=straightness, default=None)
        return best if best is not None and straightness(best) > _STRAIGHT_ON else None

    def _among(self, vertex: int, group: set[int] | dict[int, tuple[int, int]]) -> list[int]:
        return [neighbor for neighbor in self.rings[vertex] if neighbor in group]

    def _shuffled(self, vertices: Iterable[int]) -> list[int]:
        listed = sorted(vertices)
        self.random.shuffle(listed)
        return listed

    def _some(self, land_for_each: int, vertices: Iterable[int], at_least: int = 0) -> list[int]:
        return self._shuffled(vertices)[: max(round(len(self.quay) / land_for_each), at_least)]
