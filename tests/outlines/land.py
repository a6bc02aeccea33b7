"""An outline as a shapely shape, to compare with shapes that shapely makes by itself."""

import shapely
from stonewright.scene.outlines.reading import read_outline


def land_of(source, holes=(), **options):
    outline = read_outline(source, holes, **options)
    land = shapely.Polygon()
    for ring in sorted(map(shapely.Polygon, outline.rings), key=lambda ring: -ring.area):
        land = land | ring if ring.exterior.is_ccw else land - ring
    return land - shapely.union_all([shapely.Polygon(hole) for hole in outline.holes])


def assert_same(found, expected, tolerance=1e-4):
    assert (found ^ expected).area <= tolerance * expected.area, (found.bounds, expected.bounds)


def disc(x, y, radius):
    return shapely.Point(x, y).buffer(radius, quad_segs=128)
