"""Bark for the turtle's segments: one tapering tube for each limb."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Floats, lengths, normalized
from ..core.mesh import Mesh
from ..core.palette import WOOD
from .smooth_meshes import smooth_mesh, spindle_faces
from .turtle import Segment

PIPE_POWER = 0.45  # a branch's radius goes with this power of the twigs that it feeds
TRUNK_RADIUS = 0.028  # of the tree's height, where the rules set no width
TIP = 0.45  # how much of its radius a limb keeps at its end
ROOT_FLARE = 1.55
ROOT_DEPTH = 0.06  # of the height: how far the trunk goes on below the ground, for slopes
SHARPEST_BEND = 0.2  # cosine. Past it, a limb ends and another starts.


def bark(segments: Sequence[Segment], height: float, *, sides: int, roots: bool) -> Iterator[Mesh]:
    """Tubes, the thickest with `sides` sides. With `roots`, trunks go on below the ground."""
    if not segments:
        return
    starts, ends = (np.array([segment[end] for segment in segments], float) for end in (1, 2))
    radii = _radii(segments, height)
    thickest = radii.max()
    for limb in _limbs(segments, normalized(ends - starts), radii):
        path = np.vstack([starts[limb[0]], ends[limb]])
        widths = np.append(radii[limb], radii[limb[-1]] * TIP)
        widths[1:-1] = (widths[:-2] + widths[1:-1]) / 2  # no waist below a fork
        share = np.sqrt(widths[0] / thickest)
        shades = np.full(len(path), -0.6)
        if not path[0].any() and segments[limb[0]].parent < 0:
            path, widths, shades = _with_foot(path, widths, ROOT_DEPTH * height * roots)
        around = max(3, round(sides * share))
        paint = segments[limb[0]].paint
        points, faces = _tube(path, widths, around), spindle_faces(len(path), around)
        shades = np.append(np.repeat(shades, around), shades[[0, -1]])
        yield smooth_mesh(points, faces, WOOD if paint is None else paint, shades)


def _radii(segments: Sequence[Segment], height: float) -> Floats:
    twigs = [0.0] * (len(segments) + 1)
    for index in reversed(range(len(segments))):
        twigs[index] = twigs[index] or 1.0
        twigs[segments[index].parent] += twigs[index] + 0.1
    piped = (np.array(twigs[:-1]) / max(twigs[:-1])) ** PIPE_POWER * TRUNK_RADIUS * height
    given = np.array([np.nan if s.width is None else s.width / 2 for s in segments])
    return np.maximum(np.where(np.isnan(given), piped, given), height * 1e-4)


def _limbs(segments: Sequence[Segment], headings: Floats, radii: Floats) -> list[list[int]]:
    """Runs of segments. At a fork the limb follows the thickest and straightest way."""
    parents = np.array([segment.parent for segment in segments])
    straightness = np.einsum("ij,ij->i", headings, headings[parents])
    continuations = {}
    for index in np.argsort(radii * (2 + straightness), kind="stable").tolist():
        if parents[index] >= 0 and straightness[index] > SHARPEST_BEND:
            continuations[int(parents[index])] = index
    limbs = [[index] for index in sorted(set(range(len(segments))) - set(continuations.values()))]
    for limb in limbs:
        while limb[-1] in continuations:
            limb.append(continuations[limb[-1]])
    return limbs


def _with_foot(path: Floats, radii: Floats, depth: float) -> tuple[Floats, Floats, Floats]:
    """A trunk's path and radii with a flare at the ground, and its shades."""
    ankle = path[1] * min(0.4, 2 * radii[0] / lengths(path[1]))
    foot = [np.zeros(3), ankle]
    widths = [radii[0] * ROOT_FLARE, radii[0] * 1.05]
    if depth and path[1, 2] > 0:
        foot, widths = [np.array([0, 0, -depth]), *foot], [widths[0] * 1.3, *widths]
    shades = np.append(np.full(len(foot) - 1, -1.8), np.full(len(path), -0.4))
    return np.vstack([*foot, path[1:]]), np.append(widths, radii[1:]), shades


def _tube(path: Floats, radii: Floats, sides: int) -> Floats:
    """Rings along a path, which do not twist, and then its two ends."""
    steps = normalized(np.diff(path, axis=0))
    along = normalized(np.vstack([steps[:1], steps]) + np.vstack([steps, steps[-1:]]))
    if not path[0].any():
        along[0] = along[0] if along[0, 2] < 0.7 else (0, 0, 1)  # a trunk stands flat
    across = np.empty_like(along)
    side = np.eye(3)[np.argmin(np.abs(along[0]))]
    for index, heading in enumerate(along):
        side = across[index] = normalized(side - heading * (side @ heading))
    angles = np.arange(sides)[:, None] * 2 * np.pi / sides
    ring = across[:, None] * np.cos(angles) + np.cross(along, across)[:, None] * np.sin(angles)
    rings = path[:, None] + ring * radii[:, None, None]
    return np.vstack([rings.reshape(-1, 3), path[0], path[-1] + along[-1] * radii[-1]])
