"""Measures a grid without Stonewright's own code, and makes outlines to try it on."""

from collections import Counter

import numpy as np
import shapely


def polygon(outer, holes=()):
    """The land that an outline means, according to shapely."""
    land, *lakes = (shapely.Polygon(ring).buffer(0) for ring in (outer, *holes))
    return land.difference(shapely.union_all(lakes))


def footprint(grid):
    return shapely.coverage_union_all(shapely.polygons(grid.vertices[grid.triangles]))


def overlap(grid, land):
    """Intersection over union."""
    covered = footprint(grid)
    common = covered.intersection(land).area
    return common / (covered.area + land.area - common)


def sides(grid):
    corners = grid.vertices[grid.triangles]
    return (np.roll(corners, -1, axis=1) - corners) @ [1, 1j] / grid.edge_length


def angles(grid):
    """(m, 3) in degrees, negative in a clockwise triangle."""
    return np.angle(-np.roll(sides(grid), 1, axis=1) / sides(grid), deg=True)


def inner_neighbors(grid):
    return np.bincount(grid.triangles.ravel())[~grid.outer]


def assert_promises(grid, min_angle=30):
    """Everything that holds for any grid at all."""
    assert angles(grid).min() >= min_angle
    assert 0.5 <= abs(sides(grid)).min() <= abs(sides(grid)).max() <= 1.8
    assert set(inner_neighbors(grid)) <= {5, 6, 7, 8}
    fans = np.bincount(grid.triangles.ravel(), minlength=len(grid.vertices))
    assert fans.min() >= 2, "an ear or a loose vertex"
    edges = [(t[k - 1], t[k]) for t in grid.triangles.tolist() for k in range(3)]
    known = set(edges)
    assert len(known) == len(edges)
    boundary = Counter(a for a, b in edges if (b, a) not in known)
    assert sorted(boundary) == np.flatnonzero(grid.outer).tolist()
    assert max(boundary.values()) == 1, "a pinch point"
    covered = footprint(grid)
    assert covered.is_valid, "triangles overlap"
    inner = shapely.multipoints(grid.vertices[~grid.outer])
    assert all(island.intersects(inner) for island in shapely.get_parts(covered))


def clicked_outline(rng, triangles):
    """A few clicks round a center, with room for about so many triangles of edge length one."""
    count = rng.integers(3, 14)
    turns = (np.arange(count) + rng.uniform(0, 0.45 if count == 3 else 0.9, count)) / count
    points = rng.uniform(0.45, 1, count) * np.exp(2j * np.pi * (turns + rng.random()))
    xy = np.column_stack([points.real, points.imag])
    return xy * np.sqrt(triangles * 0.433 / shapely.Polygon(xy).area)


def ragged_outline(rng):
    """The outer ring and holes of a tangle of strokes: straits, spits and ponds of every width."""
    strokes = [
        shapely.LineString(rng.uniform(0, 20, (3, 2))).buffer(
            rng.uniform(0.1, 2.2), quad_segs=2, join_style=rng.choice(["round", "mitre"])
        )
        for _ in range(rng.integers(4, 10))
    ]
    land = max(shapely.get_parts(shapely.union_all(strokes)), key=lambda part: part.area)
    return np.array(land.exterior.coords), [np.array(ring.coords) for ring in land.interiors]
