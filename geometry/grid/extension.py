"""Adding land to a finished grid, whose vertices and triangles keep their indices."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.errors import StonewrightError
from ..core.plane import Points, describe, distances_to_segments, to_points, to_xy
from ..core.polylines import box_of, rings_around
from ..core.steps import Steps, between, stepwise
from ..core.triangles import all_three, components, renumbered, sides_of
from . import limits
from .build import best_attempt
from .editable_mesh import EditableMesh
from .grid import Grid
from .join import GridPart, join
from .losses import describe_losses
from .neighbors import PointIndex
from .outline import Outline
from .quality import IDEAL_AREA, boundary_edges
from .shore import ScaledOutline, Shore

# In edge lengths.
TOUCH = 0.5  # An outline this near to a grid touches it.
_SAMPLE_PITCH = 0.5
_OVERLAP = 1.3  # Triangles this near to the outline are meshed with it, so that no gap is left.
_CONTEXT = 4.0  # No new triangle comes near an old one that is farther from the outline.
_NECK_RADII = (1.4, 2.2)  # of the land that is added round a contact that is too narrow

APART = "The outline does not touch the town. Draw it so that it overlaps the shore."
NOTHING_NEW = (
    "The outline adds no land to build on. Draw it so that it reaches at least a cell past the "
    "shore."
)


@stepwise
def extend_grid(grid: Grid, outline: Outline) -> Steps[Grid]:
    """A grid with the land of an outline added. Its inner vertices keep their triangles."""
    edge_length = grid.edge_length
    (here, size), (there, other) = box_of(grid.vertices), box_of(np.concatenate(outline.rings))
    if (np.abs(here - there) - (size + other) / 2).max() > TOUCH * edge_length:
        raise StonewrightError(APART)
    limits.check_added_outline(outline, edge_length)
    yield 0
    drawn = Shore(ScaledOutline(outline, edge_length))
    limits.check_grown_size(drawn.land.area / IDEAL_AREA)
    old = GridPart((to_points(grid.vertices) - drawn.land.origin) / edge_length, grid.triangles)
    samples = _samples(drawn)
    if not len(samples):
        raise StonewrightError(NOTHING_NEW)
    yield 0.05
    wet = samples[~old.covers(samples)]
    shore = _along(*old.points[np.array(boundary_edges(grid.triangles, grid.outer))])
    contacts = shore[PointIndex(samples, TOUCH).has_within(shore, TOUCH)]
    if not (len(wet) and len(contacts)):
        raise StonewrightError(NOTHING_NEW if len(wet) < len(samples) else APART)
    limits.check_grown_size(
        len(grid.triangles) + drawn.land.area * len(wet) / len(samples) / IDEAL_AREA
    )

    grown = yield from between(0.1, 0.9, _grown(grid, old, drawn.land, wet, []))
    if not grown.new_land:
        raise StonewrightError(NOTHING_NEW)
    for radius in _NECK_RADII:
        if not _is_joined(grid, grown):
            neck = contacts[len(contacts) // 2] + radius * np.exp(2j * np.pi * np.arange(12) / 12)
            steps = _grown(
                grid, old, drawn.land, np.r_[wet, neck, (neck + neck.mean()) / 2], [neck]
            )
            grown = yield from between(0.9, 1, steps)
    if not _is_joined(grid, grown):
        raise StonewrightError(APART)
    limits.check_grown_size(len(grown.triangles))
    notes = _notes(drawn, wet, grown)
    shape = Outline(tuple(rings_around(grown.vertices, grown.triangles)), frame=grid.frame)
    return replace(grown, outline=shape, notes=outline.notes + notes)


def early_refusal(start: Points, end: Points, ring: Points) -> str | None:
    """Why `extend_grid` would refuse a short ring, as far as a grid's boundary edges tell."""
    following = np.roll(ring, -1)
    if distances_to_segments(_along(start, end)[:, None], ring, following, 1e-9).min() < TOUCH:
        return None
    # The two do not cross, so each piece of either is wholly inside or outside the other.
    turns = np.angle((following - start[:, None]) * (ring - start[:, None]).conj()).sum(axis=1)
    if np.abs(turns).max() > np.pi:
        return None
    is_on_land = np.angle((end - ring[0]) * (start - ring[0]).conj()).sum() > np.pi
    return NOTHING_NEW if is_on_land else APART


def _along(start: Points, end: Points) -> Points:
    return (start + np.linspace(0, 1, 4, endpoint=False)[:, None] * (end - start)).ravel()


def _notes(drawn: Shore, wet: Points, grown: Grid) -> tuple[str, ...]:
    """What the user should be told of land that was drawn and not added."""
    points = (to_points(grown.vertices) - drawn.land.origin) / grown.edge_length
    notes = describe_losses(drawn, points, grown.triangles, grown.outer, is_added=True)
    inland = wet[~PointIndex(drawn.points, _OVERLAP).has_within(wet, _OVERLAP)]
    gaps = inland[~GridPart(points, grown.triangles).covers(inland)]
    if not len(gaps):
        return notes
    place = describe(drawn.land.to_world(gaps)[len(gaps) // 2])
    return (*notes, f"A gap in the old shore is too narrow to fill, and stays open near {place}.")


def _samples(shore: Shore) -> Points:
    """Points all over an outline's land, and along its shore."""
    column, row = shore.land.spans(_SAMPLE_PITCH, 1).multiples(_SAMPLE_PITCH)
    return np.r_[shore.points, (column + 1j * row) * _SAMPLE_PITCH]


def _grown(
    grid: Grid, old: GridPart, land: ScaledOutline, wet: Points, necks: list[Points]
) -> Steps[Grid]:
    """The grid with new triangles where the points in `wet` are, as far as those can be joined."""
    overlap = old.triangles[_touching(old, wet, _OVERLAP)]
    overlap_rings = map(to_points, rings_around(to_xy(old.points), overlap))
    # The seed differs from one growth to the next, so that a second try at a gap is another.
    seed = grid.seed + len(grid.vertices)
    shore = Shore(land.with_rings([*overlap_rings, *necks]))
    attempt = yield from between(0, 0.7, best_attempt(shore, grid.irregularity, seed))

    near = old.triangles[_touching(old, wet, _CONTEXT)]
    ids, corners = renumbered(near, len(old.points))
    rng = np.random.default_rng(seed % 2**64)
    new = GridPart(attempt.points, attempt.triangles)
    steps = join(GridPart(old.points[ids], corners), grid.outer[ids], new, wet, rng)
    return _merged(grid, ids, (yield from between(0.7, 1, steps)), land)


def _touching(patch: GridPart, places: Points, reach: float) -> Bools:
    """The triangles that have a corner within reach of some places."""
    squares = np.unique(np.round(places / reach * 4)) * reach / 4  # which bounds the pairs
    is_near = PointIndex(squares, reach).has_within(patch.points, reach)
    return ~all_three(~is_near[patch.triangles])


def _merged(grid: Grid, ids: Ints, mesh: EditableMesh, land: ScaledOutline) -> Grid:
    """A grid with what a mesh has added. `ids` are the grid's indices of its fixed points."""
    points, triangles, is_outer = mesh.compacted()
    count, added = len(grid.vertices), triangles[mesh.kept :]
    ids = np.r_[ids, count + np.arange(len(points) - mesh.fixed)]
    vertices = np.concatenate([grid.vertices, to_xy(land.to_world(points[mesh.fixed :]))])
    outer, touched = np.pad(grid.outer, (0, len(vertices) - count)), np.unique(added)
    outer[ids[touched]] = is_outer[touched]
    places = to_xy(land.to_world(points[touched]))
    moved = np.abs(places - vertices[ids[touched]]).max(axis=1, initial=0) > 1e-6 * grid.edge_length
    vertices[ids[touched[moved]]] = places[moved]
    new_land = tuple(np.sort(ids[touched[~is_outer[touched]]]).tolist())
    triangles = np.concatenate([grid.triangles, ids[added]])
    return replace(grid, vertices=vertices, triangles=triangles, outer=outer, new_land=new_land)


def _is_joined(grid: Grid, grown: Grid) -> bool:
    """Whether cells can lead from the old land to the new."""
    count, (start, end) = len(grid.vertices), sides_of(grown.triangles)
    is_inner = ~(grown.outer[start] | grown.outer[end])
    parts = components(len(grown.vertices), start[is_inner], end[is_inner])
    land = np.array(grown.new_land, np.int64)
    farthest = land[land >= count] if (land >= count).any() else land
    return bool(np.isin(parts[farthest], parts[:count][~grid.outer]).any())
