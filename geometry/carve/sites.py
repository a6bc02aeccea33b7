"""Chooses the points inside a solid that its Voronoi cells grow from.

A solid is given as the (n, 3, 3) corners of closed surfaces that face outwards, and may overlap.
"""

from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, lengths
from ..core.steps import Steps
from .bodies import OFF_CENTER
from .nearest import PointTree
from .rays import line_hits, windings

SAMPLES_A_SITE = 24
MIN_SAMPLES = 3000
LINES_A_STEP = 5000
# More rounds would make the cells as alike as a honeycomb's.
RELAXATIONS = 6
# Around a blow, cells are smallest within this share of the farthest distance, and grow beyond it.
BLOW_RADIUS = 0.08
BLOW_FALLOFF = 3.0
CANDIDATES_A_SAMPLE = 12
# A point this near to the surface, as a share of the solid's size, is on it.
ON_SURFACE = 1e-5
ANY_WAY = np.eye(3)


def volume_samples(corners: Floats, count: int, random: np.random.Generator) -> Steps[Floats]:
    """Random points for `count` sites to be chosen among, spread evenly through the volume.

    They lie on chords that start at random places on the surface, so none is wasted on the empty
    space around a thin or scattered solid.
    """
    wanted = max(SAMPLES_A_SITE * count, MIN_SAMPLES)
    shadows = np.abs(tri.normals_of(corners))
    axis = int(shadows.sum(axis=0).argmax())
    faces = _drawn(shadows[:, axis], wanted, random)
    starts = tri.blend(random.dirichlet((1, 1, 1), wanted), tri.gather(corners, faces))
    chords = np.zeros(wanted)
    for lines in np.array_split(np.arange(wanted), wanted // LINES_A_STEP + 1):
        line, hit, leaving, distances = line_hits(starts[lines], corners, axis)
        ahead = (distances > 0) & (hit != faces[lines][line])
        line, leaving, distances = line[ahead], leaving[ahead], distances[ahead]
        nearest = np.full(len(lines), np.inf)
        np.minimum.at(nearest, line, distances)
        chords[lines] = np.where(np.bincount(line, leaving, len(lines)) > 0, nearest, 0)
        yield lines[-1] / wanted
    if not chords.any():
        return np.empty((0, 3))
    chosen = _drawn(chords, CANDIDATES_A_SAMPLE * wanted, random)
    samples = tri.gather(starts, chosen)
    samples[:, axis] += chords[chosen] * random.uniform(0.02, 0.98, len(chosen))
    return samples


def denser_near(distances: Floats) -> Floats:
    """The weights of samples that lie at these distances from a blow."""
    distances = distances - distances.min()
    return (distances / distances.max() + BLOW_RADIUS) ** -BLOW_FALLOFF


def spread_sites(
    samples: Floats,
    weights: Floats,
    count: int,
    random: np.random.Generator,
    freedom: Floats = ANY_WAY,
) -> Steps[Floats]:
    """Some of the samples, each about in the middle of an equal share of the weight (Lloyd).

    Each move towards a middle goes through the 3x3 matrix `freedom`.
    """
    kept = len(samples) // CANDIDATES_A_SAMPLE
    # Drawn without putting back, and in the order of drawing (Efraimidis and Spirakis).
    samples = samples[np.argsort(random.exponential(size=len(samples)) / weights)[:kept]]
    sites = samples[:count].copy()
    for done in range(RELAXATIONS):
        owners = PointTree(sites).nearest(samples)
        sizes = np.bincount(owners)
        used = np.flatnonzero(sizes)
        middles = tri.totals(owners, samples)[used] / sizes[used, None]
        sites[used] += (middles - sites[used]) @ freedom
        yield (done + 1) / RELAXATIONS
    # The middle of a bent cell may be outside the solid, and a sample never is.
    order = np.argsort(-lengths(samples - sites[owners]))
    chosen = np.full(count, -1)
    chosen[owners[order]] = order  # The nearest is written last.
    unused = np.setdiff1d(np.arange(2 * count), chosen)
    chosen[chosen < 0] = unused[: np.count_nonzero(chosen < 0)]
    return samples[chosen]


def are_inside(points: Floats, corners: Floats) -> Bools:
    """Whether each point is in the solid or on its surface."""
    reach = ON_SURFACE * float(np.ptp(corners[:, 0], axis=0).max())
    inside = windings(points + OFF_CENTER * reach / 2, corners) > 0
    if not inside.all():
        triangles = np.arange(3 * len(corners)).reshape(-1, 3)
        tree: Any = BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), triangles.tolist())
        found = [tree.find_nearest(point, reach)[0] for point in points[~inside].tolist()]
        inside[~inside] = [place is not None for place in found]
    return inside


def _drawn(weights: Floats, count: int, random: np.random.Generator) -> np.ndarray:
    """Indices in proportion to their weights, one from each of `count` equal shares."""
    sums = np.cumsum(weights)
    return np.searchsorted(sums, (np.arange(count) + random.random(count)) * (sums[-1] / count))
