"""The schema of a terrain, as `object.stonewright_terrain`. Its format version is the root's."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import radians
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.palette import Color
from ...geometry.lsystem import SPECIES
from ...geometry.terrain.clearings import Clearing
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.heightmaps.georeference import Georeference
from ...geometry.terrain.land import Land
from ...geometry.terrain.mountains import MAX_DETAIL
from ...geometry.terrain.paths.path import DrawnPath, LaidRoad
from ...geometry.terrain.paths.routes import MAX_ROUTES
from ...geometry.terrain.paving.edges import scale_of
from ...geometry.terrain.rivers.river import LaidRiver
from ...geometry.terrain.rivers.waters import Waters
from ...geometry.terrain.scenery.forest import MAX_TREES, RoadLines
from ...geometry.terrain.splat import Zones
from .heightmaps import StoredReading
from .paths import StoredDrawnPath, StoredLaidRiver, StoredLaidRoad, write_paths
from .ride import StoredRide
from .schema import Items, Schema, array, exact, field, hidden
from .strokes import StoredStrokes
from .updates import Signal

MAX_RESOLUTION = 4096
MAX_LENGTH = 1e6  # of a side, and of the height
TRUE_SIZE = "Take the size and the height from a survey file, so that a meter is a meter"
WATER_ITEMS = [
    ("NONE", "Dry", "No water", 0),
    ("LAKES", "Lakes", "Water fills the hollows, and the road crosses it on bridges", 1),
    ("SEA", "Sea", "Water as far as the horizon", 2),
]
SPREAD_ITEMS = [
    ("ROAD", "By the Road", "Near the road, on low and gentle ground", 0),
    ("ALL", "All Over", "Wherever a tree can grow", 1),
]
SPECIES_ITEMS = [
    (name.upper(), name.title(), f"Plant {name} trees. Shift-click to mix species", 1 << place)
    for place, name in enumerate(SPECIES)
]

ground_changed: Signal["TerrainSettings"] = Signal()
size_changed: Signal["TerrainSettings"] = Signal()
layers_changed: Signal["TerrainSettings"] = Signal()
forest_changed: Signal["TerrainSettings"] = Signal()

_ground = partial(field, update=ground_changed)
_forest = partial(field, update=forest_changed)
_length = partial(_ground, subtype="DISTANCE", max=1e5, step=100, precision=1)
_extent = partial(_length, update=size_changed, max=MAX_LENGTH)
_active = partial(field, min=0, options={"HIDDEN"})
_share = partial(_ground, subtype="FACTOR", min=0, max=1)


def _color(layer: str, code: str) -> Any:
    default = [part / 255 for part in bytes.fromhex(code)]
    options = {"subtype": "COLOR_GAMMA", "min": 0, "max": 1, "default": default}
    return field(layer.title(), f"The color of the {layer}", update=layers_changed, **options)


def _image(layer: str) -> Any:
    description = f"A seamless image of your own, in place of the painted {layer}"
    return field(f"{layer.title()} Image", description, update=layers_changed)


class StoredRoute(Schema):
    points: Floats = array(float, 2)  # as shares of the size, so that they follow when that changes


class StoredClearing(Schema):
    """The fields of a `Clearing`, and its name."""

    outline: Floats = array(float, 2)
    radius: float = exact(float)
    level: float = exact(float)
    shoulder: float = exact(float)
    fills: bool = hidden()
    floors: Floats = array(float, optional=True)
    # The earlier outlines, end to end.
    earlier_points: Floats = array(float, 2, optional=True)
    earlier_ends: Ints = array(np.int64, optional=True)
    spares_others: bool = hidden()
    cell_size: float = exact(float)
    road_ends: Floats = array(float, 3, optional=True)

    def read(self) -> Clearing:
        shape = self.outline, self.radius, self.level, self.shoulder, self.fills
        earlier = tuple(np.split(self.earlier_points, self.earlier_ends)[:-1])
        town = self.cell_size, tuple(map(tuple, self.road_ends.tolist()))
        return Clearing(*shape, tuple(self.floors.tolist()), earlier, self.spares_others, *town)

    def write(self, clearing: Clearing) -> None:
        self.outline, self.radius, self.level, self.shoulder, self.fills = clearing[:5]
        self.spares_others, self.cell_size = clearing.spares_others, clearing.cell_size
        self.road_ends = np.array(clearing.road_ends)
        self.floors = np.array(clearing.floors)
        self.earlier_points = np.concatenate([np.zeros((0, 2)), *clearing.earlier])
        self.earlier_ends = np.cumsum([len(each) for each in clearing.earlier], dtype=np.int64)


class StoredTree(Schema):
    """One of the models that a forest is made of."""

    tree: bpy.types.Object | None = field()
    species: str = field()


class TerrainSettings(Schema):
    """Changing a field that the sidebar shows updates the terrain at once."""

    STORED_AS = bpy.types.Object, "stonewright_terrain"

    heightmap: bpy.types.Image | None = _ground(
        "Heightmap",
        "A gray image: black is low and white is high. Without one, the ground is made from noise",
    )
    terrain_rgb: bool = _ground(
        "Terrain-RGB", "The image is a map tile that holds heights in its colors"
    )
    true_size: bool = _ground("True Size", TRUE_SIZE)
    size: float = _extent(
        "Size", "Length of the longer side", default=500, min=1, soft_min=50, soft_max=5000
    )
    height: float = _extent(
        "Height", "Height of white, or of the highest peak", default=80, min=0, soft_max=1000
    )
    resolution: int = _ground(
        "Resolution",
        "Quads along the longer side",
        default=256,
        min=2,
        max=MAX_RESOLUTION,
        soft_min=32,
        soft_max=1024,
    )
    seed: int = _ground("Seed", "Another number gives other mountains")
    ranges: float = _ground(
        "Mountains", "About how many mountains stand along one side", default=3.6, min=0.5, max=12
    )
    detail: int = _ground(
        "Detail", "From smooth domes to craggy peaks", default=4, min=0, max=MAX_DETAIL
    )
    contrast: float = _share(
        "Contrast", "From hills everywhere to peaks between flat valleys", default=0.6
    )
    ledges: float = _share(
        "Ledges", "Break the slopes into cliffs with grassy shelves between", default=0.7
    )
    rim: float = _share(
        "Rim",
        "Raise a ring of mountains round the edge, or sink it for an island",
        default=0.4,
        min=-1,
    )
    erosion: float = _share("Erosion", "Cut gullies into the slopes, and heap scree under cliffs")
    relief: bool = _ground(
        "Cliff Relief", "Build ledges of rock on the cliffs, and fallen boulders at their feet"
    )
    water: str = _ground("Water", "The water that lies on the ground", items=WATER_ITEMS)
    water_share: float = _share(
        "Water Level", "The water's level, as a share of the height", default=0.07
    )

    heath_line: float = _share(
        "Heath Line", "How far up the mountains grass gives way to heath", default=0.22
    )
    snow_line: float = _share(
        "Snow Line",
        "How far up the mountains snow lies. Trees stop below it",
        default=0.68,
        max=1.5,
    )
    cliff_angle: float = _ground(
        "Cliff Angle",
        "Ground that is steeper is bare rock",
        subtype="ANGLE",
        default=radians(42),
        min=radians(5),
        max=radians(85),
        step=100,
    )
    tile_size: float = _length(
        "Image Size", "The length after which a layer's image repeats", default=8, min=0.01
    )
    sand_color: Color = _color("sand", "E2C59C")
    sand_image: bpy.types.Image | None = _image("sand")
    grass_color: Color = _color("grass", "86B25C")
    grass_image: bpy.types.Image | None = _image("grass")
    heath_color: Color = _color("heath", "58935A")
    heath_image: bpy.types.Image | None = _image("heath")
    rock_color: Color = _color("rock", "9C9692")
    rock_image: bpy.types.Image | None = _image("rock")
    snow_color: Color = _color("snow", "F6F6F2")
    snow_image: bpy.types.Image | None = _image("snow")

    road_width: float = _length(
        "Width", "The first road's width between its curbs", default=4, min=0.1, max=200, step=10
    )
    grade: float = _ground(
        "Steepest Grade",
        "The most that the road climbs. A lower grade makes deeper cuttings",
        subtype="PERCENTAGE",
        default=12,
        min=1,
        max=100,
        soft_max=40,
        precision=0,
    )
    stone_scale: float = exact(float)  # the unit of cobbles and bricks; 0 before any road is built
    roadside: bool = _ground(
        "Roadside", "Plants, boulders, lamps and fences along roads and rivers", default=True
    )
    route: int = _ground(
        "Path",
        "Which of the drawing's paths to follow: 1 is the longest",
        default=1,
        min=1,
        max=MAX_ROUTES,
    )

    tree_count: int = _forest(
        "Trees", "How many trees to plant", default=1500, min=0, max=MAX_TREES, soft_max=10_000
    )
    spread: str = _forest("Where", "Where to plant", items=SPREAD_ITEMS)
    species: set[str] = _forest(
        "Species", "Which trees to plant", items=SPECIES_ITEMS, default=set(map(str.upper, SPECIES))
    )
    rules: bpy.types.Text | None = _forest(
        "Own Rules", "A text block with the L-system of another tree"
    )
    tree_seed: int = _forest("Seed", "Another number gives another forest")

    nursery: Items[StoredTree] = hidden()  # the forest's models, under the name that files have
    stored_routes: Items[StoredRoute] = hidden()  # the loops that `route` chooses from
    drawn_roads: Items[StoredDrawnPath] = hidden()
    drawn_rivers: Items[StoredDrawnPath] = hidden()
    active_road: int = _active("Road", "The road that the panel shows")
    active_river: int = _active("River", "The river that the panel shows")
    last_serial: int = hidden()  # of the drawn paths
    laid_roads: Items[StoredLaidRoad] = hidden()  # in the same order
    laid_rivers: Items[StoredLaidRiver] = hidden()
    stored_clearings: Items[StoredClearing] = hidden()
    strokes: StoredStrokes = hidden()
    source_span: Floats = array(float, optional=True)  # as in `Zones`, when it was last built
    # Once roads are edited, those that the forest was planted along, in shares of the size.
    holds_forest: bool = hidden()
    forest_road_points: Floats = array(float, 2, optional=True)
    forest_road_length: float = exact(float)
    sculpts_before_forest: int = hidden()  # how many such strokes there were when it was planted
    has_no_wild_trees: bool = hidden()  # The models are there only for strokes.
    stored_ride: StoredRide = hidden()
    stored_reading: StoredReading = hidden()  # of the heightmap, as it was last built
    first_release_heightmap: bpy.types.Image | None = hidden()  # is read as it was in 0.1
    problem: str = hidden()  # why the last change had no effect

    @property
    def water_level(self) -> float | None:
        return None if self.water == "NONE" else self.water_share * self.height

    def built_width(self, width: float) -> float:
        """A road's or a river's width, which shrinks with a terrain that is made very small."""
        return min(width, self.size / 5)

    @property
    def has_forest(self) -> bool:
        return bool(self.nursery) and not self.has_no_wild_trees

    def read_georeference(self) -> Georeference | None:
        return self.stored_reading.georeference.read()

    def read_zones(self) -> Zones:
        span = tuple(self.source_span.tolist())
        return Zones(self.heath_line, self.snow_line, self.cliff_angle, self.water_level, span)

    def write_routes(self, shares: Iterable[Floats]) -> None:
        self.stored_routes.clear()
        for points in shares:
            self.stored_routes.add().points = points

    def read_drawn_roads(self) -> list[DrawnPath]:
        """The roads in meters. The first has `road_width`, and any `route` that was chosen."""
        paths = [each.read() for each in self.drawn_roads]
        if paths:
            paths[0] = paths[0]._replace(width=self.road_width)
        if paths and len(self.stored_routes) > 1:
            line = self.stored_routes[min(self.route, len(self.stored_routes)) - 1].points
            paths[0] = paths[0]._replace(line=line, controls=line[:0])
        return [path.scaled(self.size) for path in paths]

    def write_drawn_roads(self, paths: Sequence[DrawnPath]) -> None:
        write_paths(self.drawn_roads, [path.scaled(1 / self.size) for path in paths])
        self.hold_forest()
        if paths:
            self.set_quietly(road_width=paths[0].width)

    def read_drawn_rivers(self) -> list[DrawnPath]:
        return [each.read().scaled(self.size) for each in self.drawn_rivers]

    def write_drawn_rivers(self, paths: Sequence[DrawnPath]) -> None:
        write_paths(self.drawn_rivers, [path.scaled(1 / self.size) for path in paths])

    def read_roads(self) -> list[LaidRoad]:
        return [each.read() for each in self.laid_roads]

    def read_rivers(self) -> list[LaidRiver]:
        return [each.read() for each in self.laid_rivers]

    def read_waters(self) -> Waters:
        return Waters(self.water_level, self.read_rivers())

    def read_land(self, ground: Heightfield) -> Land:
        """What was last built on a ground."""
        clearings = list(self.read_clearings().values())
        return Land(ground, self.read_waters(), self.read_roads(), clearings)

    def write_land(self, land: Land) -> None:
        write_paths(self.laid_roads, land.roads)
        write_paths(self.laid_rivers, land.waters.rivers)
        if self.drawn_roads:  # Either field may be shown and set.
            self.drawn_roads[0].set_quietly(width=self.road_width)

    def fit_stones(self, land: Land) -> None:
        """Stones suit a lone cobbled road. Among several, they stay as one road is edited."""
        is_lone = [road.surface for road in land.roads] == ["COBBLES"]
        if is_lone or (land.roads and not self.stone_scale):
            self.stone_scale = float(scale_of(land.roads[0].width, land.ground))

    def read_forest_roads(self) -> RoadLines | None:
        points, length = self.forest_road_points * self.size, self.forest_road_length * self.size
        return RoadLines(points, length) if self.holds_forest else None

    def hold_forest(self) -> None:
        """Keep the forest along the roads as they are now, so that an edit moves no far tree."""
        if self.has_forest and not self.holds_forest:
            points, length = RoadLines.of(self.read_roads())
            self.forest_road_points, self.forest_road_length = (
                points / self.size,
                length / self.size,
            )
            self.holds_forest = True

    def read_clearings(self) -> dict[str, Clearing]:
        return {each.name: each.read() for each in self.stored_clearings}

    def write_clearings(self, clearings: Mapping[str, Clearing]) -> None:
        self.stored_clearings.clear()
        for name, clearing in clearings.items():
            new = self.stored_clearings.add()
            new.name = name
            new.write(clearing)

    def read_trees(self) -> list[tuple[str, bpy.types.Object]]:
        """The species and the object of each of the forest's models that still exists."""
        return [(each.species, each.tree) for each in self.nursery if each.tree]

    def write_trees(self, trees: Iterable[tuple[str, bpy.types.Object | None]]) -> None:
        self.nursery.clear()
        for species, tree in trees:
            new = self.nursery.add()
            new.species, new.tree = species, tree
