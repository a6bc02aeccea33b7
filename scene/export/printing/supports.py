"""What holds a print's loose bodies: a base plate, and posts."""

import numpy as np
from mathutils import geometry

from ....geometry.carve.rays import line_hits
from ....geometry.core import solids
from ....geometry.core.arrays import Floats, normalized
from ....geometry.core.mesh import Mesh
from ....geometry.core.sketch import disc
from ....geometry.core.triangles import normals_of

_THINNEST, _THICKEST = 1 / 300, 1 / 50  # a post's radius, as a share of the print's size
_POST_RADIUS, _POST_GAP, _UNDERSIDE = 0.08, 0.4, 0.05  # as shares of its body's size


def plate(points: Floats, bottom: float, top: float, margin: float) -> Mesh:
    """A convex plate that reaches `margin` beyond some points."""

    def hull(plan: Floats) -> Floats:
        return plan[geometry.convex_hull_2d(plan.tolist())]

    rim = hull((hull(_outermost(points[:, :2]))[:, None] + disc(margin, sides=24)).reshape(-1, 2))
    return solids.upright(rim, bottom, top)


def _outermost(plan: Floats) -> Floats:
    """The points in the plane without most of those that cannot be on their hull."""
    corners = plan[[(plan @ way).argmax() for way in disc(1, sides=8)]].astype(float)
    is_outer = np.zeros(len(plan), bool)
    for corner, (x, y) in zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True):
        is_outer |= (plan - corner) @ (y, -x) > 0
    return np.vstack([corners, plan[is_outer]])


def posts_under(bodies: list[Mesh], floor: float, size: float) -> tuple[list[Mesh], bool]:
    """Posts from each body but the lowest, down to the next one under it or else to `floor`.

    Also gives whether any goes to the floor, which must then be a plate. A post starts at a body's
    lowest point, so it ends on a lower body, and all are joined in the end.
    """
    lowest, *others = sorted(bodies, key=lambda body: body.points[:, 2].min())
    tops = np.vstack([_post_tops(body, size) for body in others])
    owner_lows = tops[:, 4]
    feet = np.full(len(tops), -np.inf)
    whole = Mesh.join([lowest, *others])
    post, _, _, ahead = line_hits(tops[:, :3], whole.points[whole.triangles].astype(float))
    heights = tops[post, 2] + ahead
    is_under = heights < owner_lows[post]
    np.maximum.at(feet, post[is_under], heights[is_under])
    posts = []
    for count, ((x, y, z, radius, _), foot) in enumerate(zip(tops, feet, strict=True)):
        radius *= 1 + count * 0.618 % 1 / 8  # so that no two faces coincide
        bottom = max(foot - radius, floor)
        posts.append(solids.upright(disc(radius, sides=8) + (x, y), bottom, z + radius / 2))
    return posts, bool(np.isinf(feet).any())


def _post_tops(body: Mesh, size: float) -> Floats:
    """Rows of x, y, z, radius and the body's lowest z, for posts spread over its underside."""
    corners = body.points[body.triangles].astype(float)
    width, low = np.ptp(body.points, axis=0).max(), corners[..., 2].min()
    radius = np.clip(_POST_RADIUS * width, _THINNEST * size, _THICKEST * size)
    # Off center, so that a line through it meets no edge of a like body below.
    middles = np.array([0.31, 0.33, 0.36]) @ corners[normalized(normals_of(corners))[:, 2] < -0.01]
    middles = middles[middles[:, 2] <= middles[:, 2].min() + _UNDERSIDE * width]
    middles = middles[np.argsort(middles[:, 2], kind="stable")]
    tops = middles[solids.spaced_apart(middles, _POST_GAP * width)]
    return np.column_stack([tops, np.full((len(tops), 2), (radius, low))])
