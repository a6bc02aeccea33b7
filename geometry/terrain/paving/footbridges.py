"""Timber bridges that carry a footpath. Lengths are in the road's scale."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.instancing import place_copies, placements_at
from ...core.mesh import Mesh
from ...core.palette import WOOD
from ...core.sketch import Sketch
from ..heightfield import Heightfield
from ..paths.lines import resampled, steps_of
from .bridge_spans import BridgeSpan
from .edges import RoadEdges

_PLANK, _JOINT = 0.1, 0.008
_BEAM_DEPTH, _LEG, _BRACE = 0.09, 0.06, 0.035
_POST_SPACING, _STOREY = 0.5, 0.8
# (offset, height) from the deck's edge: the beam under it, and the two rails.
_BEAM = np.array([(0, -_BEAM_DEPTH), (0, 0.015), (0.045, 0.015), (0.045, -_BEAM_DEPTH)])
_BAR = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)])
_RAILS = (_BAR * (0.009, 0.013) + (0.022, 0.16), _BAR * (0.022, 0.011) + (0.022, 0.31))


def planks(span: BridgeSpan, radius: float) -> list[Floats]:
    """A ring round the deck and the corners of its junctions, and one round each joint in it."""
    half, plank = span.road.width / 2 + radius, _PLANK * span.scale
    first, last = (half * (pier in span.open_ends) for pier in (0, len(span.piers) - 1))
    count = int(np.clip((span.length + first + last) / plank, 1, 4 * len(span.rows)))
    distances = np.linspace(-first, span.length + last, count + 1)
    centers, lefts = span.stations(distances)
    forwards = np.cross(lefts, (0, 0, 1))
    centers += forwards * (distances - distances.clip(0, span.length))[:, None]
    deck = np.vstack([centers - half * lefts, (centers + half * lefts)[::-1]])
    along, across = _BAR.T[..., None] * np.reshape(
        [_JOINT * span.scale, 0.9 * radius - half], (2, 1, 1)
    )
    return [deck, *(centers[:, None] + along * forwards[:, None] + across * lefts[:, None])[1:-1]]


def railing(edges: RoadEdges, run: Ints, scales: Floats) -> Iterator[Mesh]:
    """The beam, the posts and the rails along a run of a deck's edge."""
    for profile, paint in ((_BEAM, WOOD - 1), *((rail, WOOD + 2) for rail in _RAILS)):
        yield edges.bar(run, profile, scales, paint)
    line = edges.sections(run, np.array([(0.022, 0)]), scales)[:, 0]
    scale = float(scales[run].min())
    count = int(np.clip(steps_of(line, closed=False).sum() / (_POST_SPACING * scale), 1, len(run)))
    feet = resampled(line, count + 1, closed=False)
    turns = np.arctan2(*np.gradient(feet, axis=0).T[1::-1])
    post = Sketch()
    post.lathe([(0.04, -0.12), (0.036, 0.35), (0.012, 0.375)], WOOD, sides=4)
    yield place_copies(post.model(), placements_at(feet, turns, scale)[int(run[0] == run[-1]) :])


def trestles(span: BridgeSpan, ground: Heightfield) -> Mesh:
    """Two braced legs at each pier, with struts from them to the deck on either side."""
    sketch, scale, half = Sketch(), span.scale, span.road.width / 2
    up, sides = np.array([0, 0, scale]), np.array([[1], [-1]])
    for index, (center, left) in enumerate(zip(*span.stations(span.piers), strict=True)):
        tops = center + sides * left * (half - 0.02 * scale) - _BEAM_DEPTH * up
        drop = max(center[2] - float(ground.height_at(tops[:, :2]).min()), 0) / scale + 0.1
        feet = tops + sides * left * 0.08 * drop * scale - drop * up
        sketch.beam(tops + sides * left * 0.12 * scale, _LEG * scale, WOOD - 1)
        for top, foot in zip(tops, feet, strict=True):
            sketch.beam([foot, top], 0.95 * _LEG * scale, WOOD - 1)
        storeys = min(round(drop / _STOREY), 12)
        joints = tops + np.linspace(0, 1, storeys + 1)[:, None, None] * (feet - tops)
        for storey, side in np.ndindex(storeys, 2):
            brace = [joints[storey, side], joints[storey + 1, 1 - side]]
            sketch.beam(brace, (_BRACE - 0.006 * side) * scale, WOOD)
        for other in span.piers[max(index - 1, 0) : index + 2]:
            if reach := (other - span.piers[index]) * 0.36:
                (head,), (across,) = span.stations(span.piers[[index]] + reach)
                knees = tops + (feet - tops) * min(0.5 * abs(reach) / scale / drop, 0.85)
                for side, knee in zip(sides, knees, strict=True):
                    end = head + side * across * (half - 0.02 * scale) - 0.05 * up
                    sketch.beam([knee, end], 1.2 * _BRACE * scale, WOOD)
    return sketch.model()
