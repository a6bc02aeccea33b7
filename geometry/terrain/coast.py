"""A seeded coast for a town: a hill over a bay, capes, islets, mountains and a road through."""

import numpy as np

from ..core.arrays import Floats, smoothstep
from ..core.noise import fractal, perlin

SEA_LEVEL = 6.0  # meters over the sea's bed

# Lengths without a unit are in the town's reach, which is half its length from south to north.
_SHORE, _STREET, _SUMMIT = -0.5, -0.22, 0.52  # along y
_HILL_RADIUS = 0.66
_COUNTRY = 230.0  # meters round the town
_PEAKS = 58.0  # meters


class Coast:
    """The land round a town that lies at the origin, with the sea to the south. All in meters."""

    def __init__(self, seed: int, town_size: float, hill: float) -> None:
        self.seed, self.reach, self.hill = seed, town_size / 2, hill
        self.size = 2 * (1.3 * self.reach + _COUNTRY)
        random = np.random.default_rng(seed % 2**64)
        self._width = random.uniform(0.74, 0.92)
        self._summit = np.array([random.uniform(-0.15, 0.15), _SUMMIT])
        self._waves = random.uniform(0, 2 * np.pi, 2)
        self._bends = random.uniform(-1, 1, 13)
        # To the west and to the east: where a cape lies, how far it juts out, and its height.
        self._capes = random.uniform((1.45, 0.0, 2), (1.9, 0.9, 14), (2, 3))
        self._islets = random.uniform((1.05, -1.5, 9), (1.9, -1.15, 17), (2, 3))

    @property
    def outline(self) -> Floats:
        """The (n, 2) outline of the town, whose south end lies in the water."""
        angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        radii = 1 + 0.035 * np.cos(np.outer(angles, (3, 4)) + self._waves).sum(axis=1)
        oval = np.column_stack([self._width * np.cos(angles), np.sin(angles)])
        return self.reach * radii[:, None] * oval

    @property
    def road(self) -> Floats:
        """The (n, 2) corners of a loop that crosses the lower town, and returns behind the hill."""
        side, out = self._width * self.reach, self.reach + 55
        street = _STREET * self.reach
        east = [
            (0.6 * side, street + 0.04 * self.reach),
            (side + 16, street + 0.06 * self.reach),
            (side + 70, street + 0.1 * self.reach + 6),
            (side + 105, 0.45 * out),
            (side + 50, out),
        ]
        west = [(-x, y) for x, y in reversed(east)]
        corners = np.array([*west, (0, street), *east, (0, out + 22)])
        freedom = np.clip(np.abs(corners[:, 0]) / side, 0.3, 2.2) ** 2 * 3
        corners[:, 1] += self._bends[: len(corners)] * freedom
        return corners

    def heights(self, vertices: int) -> Floats:
        """(vertices, vertices) heights over the sea's bed, with the north in the first row."""
        line = np.linspace(-self.size / 2, self.size / 2, vertices)
        x, y = np.meshgrid(line, -line)
        places, reach = np.dstack([x, y]), self.reach
        wild = smoothstep(np.hypot(x, y) / reach, 0.9, 1.5)  # 0 in the town

        def noise(wavelength: float, layer: int) -> Floats:
            return perlin(places / wavelength + 0.37, seed=4 * self.seed + layer)

        def mound(at: Floats, radius: float) -> Floats:
            return np.exp(-((places - at * reach) ** 2).sum(axis=-1) / radius**2)

        inland = y - _SHORE * reach + (3 + 13 * wild) * noise(60, 0)
        knolls = np.zeros_like(x)
        for way, (aside, length, height) in zip((-1, 1), self._capes, strict=True):
            inland += length * reach * np.exp(-(((x / reach - way * aside) / 0.42) ** 2))
            knolls += height * length * mound(np.array([way * aside, _SHORE - length / 2]), 24)
        meters = np.interp(inland, (-45, 0, 6, 40, 150), SEA_LEVEL + np.array([-6, 0, 1.5, 5, 7]))
        meters += knolls + self.hill * mound(self._summit, _HILL_RADIUS * reach)
        for way, (aside, south, radius) in zip((-1, 1), self._islets, strict=True):
            islet = (0.5 * radius + SEA_LEVEL) * mound(np.array([way * aside, south]), radius)
            meters = np.maximum(meters, islet * (1 + 0.5 * noise(14, 1)))

        meters += wild * smoothstep(inland, 10, 70) * (3 + 6 * noise(70, 2))
        ridges = 1 - 2.2 * np.abs(fractal(places / 190 + 0.37, octaves=4, seed=self.seed))
        behind = np.hypot(x / 1.6, np.maximum(y, 0)) - reach
        meters += _PEAKS * smoothstep(behind, 40, 220) * smoothstep(inland, 0, 90) * ridges**2
        return meters * smoothstep(np.maximum(abs(x), abs(y)), self.size / 2, self.size / 2 - 45)
