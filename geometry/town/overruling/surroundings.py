"""The site round the place of one detail, after the rules. Vertices are the site's own."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Ints
from ..choices import DetailChoice, Mount, Pose, RoofChoice
from ..plan import apply_rules
from ..planner import TownPlanner
from ..poses import MountFrame, frame_of, has_wall, is_on_top, wall_bits


class Seated(NamedTuple):
    """A choice, and the cell that its pose is measured from."""

    vertex: int
    layer: int
    choice: DetailChoice


class SiteWall(NamedTuple):
    vertex: int  # with `layer`, a cell behind it
    layer: int
    slot: int
    triangle: int
    frame: MountFrame
    front: Ints  # the one or two vertices before it
    ground: float  # the terrain's height at its middle, in layers


class Surroundings:
    def __init__(self, planner: TownPlanner, vertices: Ints) -> None:
        self.kit, self.unit = planner.kit, planner.cache.grid.edge_length
        self.site, _ = planner.site_of(planner.cache.adjacency.around(vertices, 1))
        self.context = apply_rules(self.site, planner.kit).context

    def wall(self, vertex: int, layer: int, slot: int) -> SiteWall | None:
        """The wall in the triangle at a slot, if it has one."""
        site = self.site
        if not has_wall(wall_bits(site, vertex, layer, slot)):
            return None
        triangle = int(site.grid.fan[vertex, slot])
        corners = site.grid.triangles[triangle]
        filled: Bools = site.filled[corners, layer]
        ground = (site.terrain[corners[filled]].mean() + site.terrain[corners[~filled]].mean()) / 2
        frame = frame_of(self.context, vertex, layer, Pose(Mount.WALL, slot))
        return SiteWall(vertex, layer, slot, triangle, frame, corners[~filled], float(ground))

    def near(self, vertex: int) -> Ints:
        """A vertex and its neighbors."""
        grid = self.site.grid
        return np.append(vertex, grid.ring[vertex, : grid.degree[vertex]])

    def walls_near(self, vertex: int, layer: int) -> list[SiteWall]:
        """The walls of one layer in the triangles round a vertex and its neighbors."""
        fan = self.site.grid.fan
        hubs = self.near(vertex).tolist()
        places = {each: (hub, slot) for hub in hubs for slot, each in enumerate(fan[hub].tolist())}
        places.pop(-1, None)
        return [wall for hub, slot in places.values() if (wall := self.wall(hub, layer, slot))]

    def roof_under(self, vertex: int, layer: int, pose: Pose) -> RoofChoice | None:
        """The roof that a pose stands on or in, as the choice that would keep it."""
        site = self.site
        is_top = layer < len(site.layers) and (site.open & site.under_sky)[vertex, layer]
        roof = site.roof_at(vertex) if is_top and is_on_top(self.context, layer, pose) else None
        return roof and roof.held
