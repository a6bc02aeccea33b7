"""What the pieces are drawn with: curves, curls and hats, on top of a sketch's solids."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats, normalized
from ...core.palette import WALL
from ...core.sketch import Point, Sketch
from ...house.pieces import STEPS, PieceType
from ...kits.pieces import Marks, Triple

# As cells these are a piece's neighbors; as covers, its faces.
HERE, FRONT, BACK = (0, 0, 0), (0, 1, 0), (0, -1, 0)
RIGHT, LEFT, UP, DOWN = (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)

Profile: TypeAlias = Sequence[tuple[float, ...]]

ACROSS = np.linspace(-0.5, 0.5, STEPS + 1)


class PieceSketch(Sketch):
    @contextmanager
    def placed(
        self, at: Point = HERE, *, scale: float | Point = 1, turn: float = 0
    ) -> Iterator[None]:
        """Scale what is drawn meanwhile, give it `turn` quarter turns, and move it."""
        first = len(self._points)
        yield
        cos, sin = np.round([np.cos(turn * np.pi / 2), np.sin(turn * np.pi / 2)], 12)
        rotation = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])
        self._points[first:] = [points * scale @ rotation + at for points in self._points[first:]]

    def prop(self, draw: Callable[[Sketch], None], at: Point, scale: float) -> None:
        with self.placed(at, scale=scale):
            draw(self)

    def wall(self, cell: Point = HERE, turn: int = 0) -> None:
        """Draw a cell's front wall."""
        with self.placed(cell, turn=turn), self.placed((0, 0.5, 0)):
            self.loft([[(-x, 0, z) for x in ACROSS] for z in ACROSS], WALL, closed=False)

    @contextmanager
    def on_wall(self, cell: Point = HERE, turn: int = 0) -> Iterator[None]:
        """Draw a cell's front wall, and then on it: the wall is y = 0, and +y is outdoors."""
        self.wall(cell, turn)
        with self.placed(cell, turn=turn), self.placed((0, 0.5, 0)):
            yield

    def tube(
        self,
        path: ArrayLike,
        radii: ArrayLike,
        paints: ArrayLike,
        sides: int = 5,
        *,
        is_open: bool = False,
    ) -> Floats:
        """A round bar along a path, painted stretch by stretch. Gives its rings."""
        points = np.asarray(path, float)
        along = normalized(np.gradient(points, axis=0))
        side = np.eye(3)[np.abs(along).max(axis=0).argmin()]
        side = normalized(side - along * (along @ side)[:, None])
        angles = np.arange(sides) * 2 * np.pi / sides
        circle = np.cos(angles)[:, None] * side[:, None]
        circle = circle + np.sin(angles)[:, None] * np.cross(along, side)[:, None]
        rings = points[:, None] + circle * np.reshape(radii, (-1, 1, 1))
        bands = np.resize(paints, len(points) - 1)
        caps = int(bands[0]), None if is_open else int(bands[-1])
        self.loft(rings, bands[:, None], caps=caps, smooth=True)
        return rings

    def moulding(self, section: ArrayLike, paints: ArrayLike, xs: ArrayLike = ACROSS) -> None:
        """A counter-clockwise (y, z) section drawn along x. Its back is left open."""
        rings = [[(x, y, z) for y, z in np.asarray(section)] for x in np.asarray(xs)]
        end = int(np.min(paints))
        self.loft(rings, paints, closed=False, caps=(end, end))

    def mitre(self, section: ArrayLike, paints: ArrayLike, lift: float) -> None:
        """Take a moulding round the corner at x = y = 0.5. Its tip rises by `lift`."""
        y, z = np.asarray(section, float).T
        out, edge = np.maximum(y - 0.5, 0), np.minimum(y, 0.5)
        tip = out / out.max()
        stages = (0, 1, 0), (0.55, 1, 0.25), (1, 1, 1), (1, 0.55, 0.25), (1, 0, 0)
        rings = [
            np.column_stack([edge + out * across, edge + out * along, z + lift * rise * tip**2])
            for across, along, rise in stages
        ]
        self.loft(rings, paints, closed=False)

    def hat(
        self, profile: Profile, paints: ArrayLike, *, twist: float = 0.0, capped: bool = True
    ) -> Floats:
        """A roof from rows of (radius, squareness, rise, lean). Gives its tip.

        Each row lies `rise` beyond the last along a spine that leans towards +x by `lean` radians.
        """
        side = np.column_stack([np.ones(STEPS), 2 * ACROSS[:-1]])
        square = np.concatenate([side, side[:, ::-1] * (-1, 1), -side, side[:, ::-1] * (1, -1)])
        rings, center = [], np.zeros(3)
        for row, (radius, squareness, rise, lean) in enumerate(profile):
            circle = arc((np.arange(len(square)) / STEPS - 0.5) * np.pi / 2 + twist * row)[:, :2]
            x, y = radius * (circle + squareness * (square - circle)).T
            center = center + rise * np.array([np.sin(lean), 0, np.cos(lean)])
            rings.append(center + np.column_stack([x * np.cos(lean), y, -x * np.sin(lean)]))
        cap = int(np.ravel(paints)[-1]) if capped else None
        self.loft(rings, paints, caps=(None, cap), smooth=True)
        return center


def arc(angles: Floats) -> Floats:
    """The (n, 3) points at some angles on the level unit circle."""
    return np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])


def curl(start: Point, heading: float, length: float, turns: float, count: int = 10) -> Floats:
    """A path in the y-z plane that winds up ever tighter. Heading 0 is along +y."""
    shares = np.linspace(0, 1, count)
    angles = heading + 2 * np.pi * turns * shares**1.6
    strides = (1.5 - shares) * length / count
    moves = np.column_stack([0 * angles, np.cos(angles), np.sin(angles)]) * strides[:, None]
    return np.vstack([np.zeros(3), np.cumsum(moves, axis=0)]) + start


Draw: TypeAlias = Callable[[PieceSketch], None]


class PieceGroup:
    """Collects the functions that it decorates, each of which draws a piece of its name."""

    def __init__(self) -> None:
        self._listed: list[tuple[str, Draw, Marks, float]] = []

    def __call__(
        self, weight: float, name: str = "", /, **steps: Iterable[Triple]
    ) -> Callable[[Draw], Draw]:
        # These stay unsorted: files store a fingerprint of the rules, which depends on their order.
        given = {"filled": [HERE], "empty": [], "ground": [], **steps}
        marks = Marks(**{kind: tuple(listed) for kind, listed in given.items()})

        def collect(draw: Draw) -> Draw:
            self._listed.append((name or draw.__name__, draw, marks, weight))
            return draw

        return collect

    def __iter__(self) -> Iterator[PieceType]:
        for name, draw, marks, weight in self._listed:
            sketch = PieceSketch()
            draw(sketch)
            yield PieceType(name.replace("_", " "), sketch.model(), marks, weight)
