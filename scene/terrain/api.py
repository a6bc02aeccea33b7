"""`Terrain`: ground from a heightmap or from noise, with roads, water, clearings and a forest."""

from __future__ import annotations

import warnings
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.steps import Steps, between
from ...geometry.ride.path import EYE_HEIGHT
from ...geometry.terrain import splat
from ...geometry.terrain.clearings import Clearing
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.heightmaps.georeference import Georeference
from ...geometry.terrain.heightmaps.levels import Reading
from ...geometry.terrain.heightmaps.raw import RawLayout
from ...geometry.terrain.land import Land
from ...geometry.terrain.strokes import LandBrush
from ..building.api import Building, Point
from ..common import arguments
from ..common.ownership import deleted_on_failure
from ..common.progress import long_work, run_steps
from ..ride.camera import bake_ride
from ..ride.video import VideoRender
from ..store.root import RootSettings
from ..store.terrain import TerrainSettings
from ..store.wrapper import Root, kind_of, link_to_scene, new_root
from ..trees.api import SPECIES
from . import changes, finding, heightmaps, new_paths, sculpting, settling, tree_models
from .build import build_forest
from .display import TerrainDisplay
from .images import heightmap_from
from .paths import River, Road

_COBBLES = (0.8, 0.72, 0.61)  # warmer than a town's paving
_EARTH = (0.86, 0.73, 0.54)  # of dirt roads: less pink than a town's sand
_TILT_STEPS = 12


def is_terrain(obj: object) -> bool:
    return kind_of(obj) == Terrain.KIND


def _setting(name: str) -> Any:
    return property(
        lambda terrain: getattr(terrain.settings, name),
        lambda terrain, value: terrain.change(**{name: value}),
    )


class Terrain(Root):
    """A wrapper round a terrain's root object. Points are in world space."""

    KIND = "TERRAIN"

    size = _setting("size")
    height = _setting("height")
    resolution = _setting("resolution")

    @classmethod
    @long_work
    def create(
        cls,
        heightmap: Any = None,
        *,
        size: float = 500.0,
        height: float = 80.0,
        resolution: int = 256,
        seed: int = 0,
        name: str = "Terrain",
        **settings: object,
    ) -> Steps[Terrain]:
        """A new terrain from a file, a Blender image or an array, or else from noise.

        Any of its other `settings` can be given too, such as `true_size`, `contrast` or `water`,
        and a RAW file's `raw_width`, `raw_bits`, `raw_signed` and `raw_byte_order`.
        """
        with deleted_on_failure():
            root = new_root(cls.KIND, str(name))
            RootSettings.of(root).palette.set_quietly(paving=_COBBLES, sand=_EARTH)
            terrain = cls(root)
            sizes = {"size": size, "height": height, "resolution": resolution}
            seed = arguments.seed(seed)
            yield from terrain._change(heightmap=heightmap, **sizes, seed=seed, **settings)
        link_to_scene(root)
        return terrain

    @property
    def settings(self) -> TerrainSettings:
        """Everything that the Terrain panel shows. A change takes effect at once."""
        return TerrainSettings.of(self._root_settings.id_data)

    def change(self, **settings: Any) -> None:
        """Change several settings in one rebuild. `heightmap` takes whatever `create` does."""
        run_steps(self._change(**settings))

    def _change(self, **settings: Any) -> Steps[None]:
        layout = RawLayout(*(settings.pop(f"raw_{name}", None) for name in RawLayout._fields))
        if settings.keys() & {"size", "height"}:
            settings.setdefault("true_size", False)
        told = heightmaps.warnings_on(self.settings)
        read = 0 if (source := settings.get("heightmap")) is None else 0.5  # of the work
        block = yield from between(0, read / 2, heightmap_from(source, layout))
        with block as image, self._changing():
            changes.assign(self.settings, **settings | ({"heightmap": image} if image else {}))
            yield read / 2
            heightmap = yield from between(read / 2, read, heightmaps.heightmap_for(self.settings))
            yield read
            if heightmap and self.settings.true_size:
                heightmaps.take_true_size(self.settings, heightmap.reading)
            yield from between(read, 1, self._build())
            heightmaps.store_reading(self.settings, heightmap.reading if heightmap else None)
        for message in heightmaps.warnings_on(self.settings):
            if message not in told:
                warnings.warn(message, StonewrightWarning, stacklevel=2)

    def refresh(self) -> None:
        """Build everything again from the source, as after painting on the heightmap."""
        self.change(heightmap=self.settings.heightmap)

    @property
    def reading(self) -> Reading | None:
        """What was read from the heightmap: its size, range, unit and voids. None for noise."""
        return self.settings.stored_reading.read()

    @property
    def georeference(self) -> Georeference | None:
        """Where on Earth the ground lies. None unless its heightmap says."""
        return self.settings.read_georeference()

    @property
    def ground(self) -> Heightfield:
        """The mesh's heights, in the terrain's own space."""
        if (ground := TerrainDisplay(self.settings).ground()) is None:
            self.refresh()
            return self.ground
        return ground

    def height_at(self, xy: ArrayLike) -> Floats:
        """The ground's height at (k, 2) points. Beyond the edge, that of the edge."""
        return self._to_world(self._under(changes.plan_points(xy, "The points")))[..., 2]

    def raycast(self, origin: Point, direction: Point) -> Floats | None:
        """Where a ray first meets the ground. None on a miss."""
        start = arguments.vector(origin, "origin")
        heading = arguments.vector(direction, "direction")
        to_local = self._inverse_matrix()[:3]
        distance = self.ground.raycast(to_local @ np.append(start, 1), to_local[:, :3] @ heading)
        return None if distance is None else start + distance * heading

    def splat_weights(self) -> dict[str, Floats]:
        """Each layer's share at each vertex, shaped like `ground.heights`. They add up to one."""
        ground = self.ground
        weights = splat.weights(splat.coordinates(ground, self.settings.read_zones()))
        if (paint := TerrainDisplay(self.settings).ground_paint(ground)) is not None:
            weights = splat.with_paint(weights, paint)
        return dict(zip(splat.LAYERS, np.moveaxis(weights, -1, 0), strict=True))

    def sculpt(
        self,
        stroke: ArrayLike,
        *,
        radius: float,
        amount: float,
        brush: str = "raise",
        pressures: ArrayLike | None = None,
    ) -> None:
        """Shape the ground within `radius` of a line of (x, y) points, or of one point.

        "raise" and "lower" move the line by `amount` meters, and "terrace" makes steps that high.
        For "smooth", and for "flatten" to the first point, an `amount` of 1 is all the way.
        """
        self._stroke(sculpting.sculpt_brush(brush), stroke, radius, amount, pressures)

    def paint_layer(
        self, stroke: ArrayLike, *, radius: float, layer: str, pressures: ArrayLike | None = None
    ) -> None:
        """Cover the ground along a stroke with "sand", "grass", "heath", "rock" or "snow"."""
        self._stroke(LandBrush.PAINT, stroke, radius, sculpting.layer_number(layer), pressures)

    def erase_paint(
        self, stroke: ArrayLike, *, radius: float, pressures: ArrayLike | None = None
    ) -> None:
        self._stroke(LandBrush.ERASE_PAINT, stroke, radius, 0, pressures)

    def paint_trees(
        self,
        stroke: ArrayLike,
        *,
        radius: float,
        density: float = 1.0,
        pressures: ArrayLike | None = None,
    ) -> None:
        """Plant the forest's species along a stroke. A `density` of 1 is a close wood."""
        self._stroke(LandBrush.PLANT, stroke, radius, density, pressures)

    def erase_trees(
        self, stroke: ArrayLike, *, radius: float, pressures: ArrayLike | None = None
    ) -> None:
        self._stroke(LandBrush.ERASE_TREES, stroke, radius, 0, pressures)

    def clear_strokes(self, kind: str | None = None) -> None:
        """Forget all strokes, or those of one kind: "sculpt", "paint" or "trees"."""
        run_steps(sculpting.clear_strokes(self, kind))

    def _stroke(self, brush: LandBrush, *given: Any) -> None:
        run_steps(sculpting.add_stroke(self, sculpting.local_stroke(self, brush, *given)))

    @property
    def water_level(self) -> float | None:
        """The water's height above the terrain's origin; None where there is no water."""
        return self.settings.water_level

    @water_level.setter
    def water_level(self, level: float | None) -> None:
        if level is None:
            self.change(water="NONE")
        else:
            share = arguments.in_range(level, "water level", 0, self.height) / (self.height or 1)
            self.change(water_share=share, water="SEA" if self.settings.water == "SEA" else "LAKES")

    @property
    def roads(self) -> list[Road]:
        return [Road(self, index) for index in range(len(self.settings.drawn_roads))]

    @property
    def rivers(self) -> list[River]:
        return [River(self, index) for index in range(len(self.settings.drawn_rivers))]

    @long_work
    def add_road(
        self,
        path: Any,
        *,
        width: float = 4.0,
        closed: bool | None = None,
        surface: str = "cobbles",
        route: int = 1,
        fit: bool = False,
    ) -> Steps[Road]:
        """Lay another road, from whatever `set_road` takes. With `closed` None, it is as drawn."""
        how: Any = {"closed": closed, "surface": surface, "route": route, "fit": fit}
        yield from new_paths.add(self, Road, path, width=width, **how)
        return Road(self, -1)

    @long_work
    def find_road(
        self, start: Any, end: Any, *, width: float = 4.0, surface: str = "cobbles"
    ) -> Steps[list[Road]]:
        """Join two places, each an (x, y), a Town or a House, by a gentle route.

        Gives the new roads in order: more than one if an earlier road carries a part of the way.
        """
        return (yield from finding.find_road(self, start, end, width=width, surface=surface))

    @long_work
    def add_river(
        self,
        path: Any = None,
        *,
        width: float = 6.0,
        spring: ArrayLike | None = None,
        route: int = 1,
        fit: bool = False,
    ) -> Steps[River]:
        """Run a river along a line, from whatever `set_road` takes, or down from a `spring`."""
        if (path is None) == (spring is None):
            raise StonewrightError("Give a river either a path or a spring=(x, y).")
        if spring is not None:
            return River(self, (yield from new_paths.add_spring(self, spring, width=width)))
        yield from new_paths.add(self, River, path, width=width, route=route, fit=fit)
        return River(self, -1)

    @long_work
    def remove(self, road_or_river: Road | River) -> Steps[None]:
        """Take a road or a river away, which brings the old ground back."""
        if not isinstance(road_or_river, Road | River):
            raise StonewrightError(f"Only a Road or a River is removed, not {road_or_river!r:.60}.")
        if (owner := road_or_river.terrain.object) != self.object:
            raise StonewrightError(
                f'"{road_or_river.name}" belongs to "{owner.name}", not to "{self.object.name}".'
            )
        yield from road_or_river._remove()

    @property
    def road(self) -> Floats:
        """(n, 3) evenly spaced points along the first road's center line; none without a road."""
        laid = self.settings.laid_roads
        return self._to_world(laid[0].points) if laid else np.zeros((0, 3))

    @long_work
    def set_road(
        self,
        path: Any = None,
        *,
        width: float = 4.0,
        route: int = 1,
        fit: bool = False,
        seed: int = 0,
    ) -> Steps[None]:
        """Lay a loop along an SVG, GeoJSON, a curve or (x, y) points, in place of the first road.

        Of several loops, `route` 1 is the longest. `fit` centers the drawing and scales it to the
        terrain. With no path, a loop is found in the valleys, and `seed` varies it.
        """
        yield from new_paths.set_first_road(
            self, path, width=width, route=route, fit=fit, seed=seed
        )

    @long_work
    def remove_road(self) -> Steps[None]:
        """Remove the first road, if there is one."""
        self._require_editable()
        for road in self.roads[:1]:
            yield from road._remove()

    @long_work
    def plant_trees(
        self, count: int = 500, *, species: Any = None, seed: int = 0, near_road: bool = True
    ) -> Steps[None]:
        """Replace the forest. `species` is a name, a text block, an LSystem, or a list of them."""
        listed = species if isinstance(species, list | tuple) else [species]
        listed = list(SPECIES) if species is None else listed
        if not listed:
            raise StonewrightError("No species is chosen. Choose at least one.")
        ground, spread = self.ground, "ROAD" if near_road else "ALL"
        with deleted_on_failure(), self._changing():
            settings = self.settings
            seed = arguments.seed(seed)
            changes.assign(settings, tree_count=count, tree_seed=seed, spread=spread)
            trees = yield from between(0, 0.5, tree_models.grown(listed))
            texts = (each for each in listed if isinstance(each, bpy.types.Text))
            settings.species = {each.upper() for each in listed if isinstance(each, str)}
            settings.rules = next(texts, None)
            settings.write_trees(trees)
            settings.has_no_wild_trees = False
            settings.holds_forest = False
            settings.sculpts_before_forest = settings.strokes.count("sculpt")
            yield from between(0.5, 1, build_forest(settings, ground))
        if (planted := self.tree_count) < count and not self.settings.strokes.count("trees"):
            message = f"There is room for only {planted:,} of {count:,} trees."
            warnings.warn(message, StonewrightWarning, stacklevel=2)

    def replant(self) -> None:
        """Replace the forest by the one that `settings` describes."""
        settings = self.settings
        names = [name for name in SPECIES if name.upper() in settings.species]
        species = [*names, settings.rules] if settings.rules else names
        seed, near_road = settings.tree_seed, settings.spread == "ROAD"
        self.plant_trees(settings.tree_count, species=species, seed=seed, near_road=near_road)

    @long_work
    def remove_trees(self) -> Steps[None]:
        ground = self.ground
        with self._changing():
            self.settings.write_trees([])
            self.settings.strokes.write(self.settings.strokes.read().only("sculpt", "paint"))
            yield from build_forest(self.settings, ground)

    @property
    def tree_count(self) -> int:
        return TerrainDisplay(self.settings).tree_count()

    @property
    def trees(self) -> Floats:
        """(n, 3) feet of the trees."""
        return self._to_world(TerrainDisplay(self.settings).tree_positions())

    def ride(
        self,
        *,
        road: Road | None = None,
        speed: float = 10.0,
        dog: bool = False,
        eye_height: float = EYE_HEIGHT,
    ) -> bpy.types.Object:
        """Bake a camera that rides one lap at `speed` meters a second, and set the frame range.

        The `road` is by default the first. On an open one, a lap is there and back.
        """
        return bake_ride(self, road=road, speed=speed, dog=dog, eye_height=eye_height)

    def render_ride(self, path: str | Path, *, seconds: float | None = None, **ride: Any) -> Path:
        """Write the lap, or its first `seconds`, to an mp4. Other arguments are those of `ride`."""
        return VideoRender(self, path, seconds, **ride).run()

    @property
    def clearings(self) -> dict[str, Clearing]:
        """The clearings by name, in the terrain's own space."""
        return self.settings.read_clearings()

    def set_clearing(
        self,
        name: str,
        outline: ArrayLike,
        *,
        radius: float = 0.0,
        level: float | None = None,
        shoulder: float = 15.0,
    ) -> float:
        """Level the ground in a polygon and within `radius` of it, and keep trees out.

        One point makes a disc. Gives the `level`, which by default is the ground's mean there.
        """
        points = self._under(changes.plan_points(outline, "The clearing's points").reshape(-1, 2))
        if not (len(points) and isinstance(name, str) and 0 < len(name.encode()) < 64):
            raise StonewrightError("A clearing needs a name of 1 to 63 letters, and a point.")
        world = self._to_world(points).mean(axis=0)
        if level is not None:
            world[2] = arguments.in_range(level, "level", -1e6, 1e6)
        scale = float(np.linalg.norm(self.matrix[:3, 0]))
        clearing = Clearing(
            points[:, :2],
            arguments.in_range(radius, "radius", 0, 1e6) / scale,
            float(self._inverse_matrix()[2] @ np.append(world, 1)),
            arguments.in_range(shoulder, "shoulder", 0, 1e6) / scale,
        )
        self._set_clearings(self.clearings | {name: clearing})
        return float(world[2])

    def remove_clearing(self, name: str) -> None:
        self._set_clearings({key: each for key, each in self.clearings.items() if key != name})

    @long_work
    def settle(self, dweller: Building, *, follow: bool = False) -> Steps[None]:
        """Stand a town or a house on the ground where it is, moving it only up or down.

        With `follow`, a town steps up the slope and nothing is levelled for it. Either keeps to
        the ground when that changes, until it is moved away. A town lets the road through.
        """
        if not isinstance(dweller, Building):
            raise StonewrightError(f"Only a Town or a House can settle, not {dweller!r:.60}.")
        self._require_editable()
        yield from settling.settle(self, dweller, follow=bool(follow))

    def repaint(self) -> None:
        """Bring the materials in line with the layers and the palette, without a rebuild."""
        self._require_editable()
        TerrainDisplay(self.settings).paint()

    @long_work
    def _set_clearings(self, clearings: dict[str, Clearing]) -> Steps[None]:
        with self._changing():
            self.settings.write_clearings(clearings)
            yield from self._build()

    def _build(self, *, make_way: bool = False) -> Steps[None]:
        tree_models.regrow_deleted(self.settings)
        yield from settling.rebuild(self, make_way=make_way)

    def _land(self) -> Land:
        return self.settings.read_land(self.ground)

    def _changing(self) -> AbstractContextManager[None]:
        self._require_editable()
        return changes.all_or_nothing(self.settings)

    def _to_world(self, points: Floats) -> Floats:
        return transformed(points, self.matrix)

    def _under(self, xy: Floats) -> Floats:
        """The local (..., 3) points of the ground that lie under world (..., 2) points."""
        ground, matrix = self.ground, self.matrix
        if abs(np.linalg.det(matrix[:2, :2])) < 1e-12:
            raise StonewrightError(
                f'"{self.object.name}" has no extent from above. Reset its scale and tilt.'
            )
        to_plan, lean = np.linalg.inv(matrix[:2, :2]).T, matrix[:2, 2]
        heights: Floats = np.zeros(xy.shape[:-1])
        for _ in range(_TILT_STEPS if lean.any() else 1):
            plan = (xy - matrix[:2, 3] - heights[..., None] * lean) @ to_plan
            heights = ground.height_at(plan)
        return np.concatenate([plan, np.asarray(heights)[..., None]], axis=-1)
