"""A grid's stages, and the shapes that show one of them."""

from functools import lru_cache

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.core.noise import perlin
from ...geometry.grid import Grid, GridStage, diagrams
from ...scene.grid.stages import stages_of
from ...scene.store.grid import GridViewSettings
from ...shaders import overlay
from ...shaders.overlay import Color, Shape

MAX_TRIANGLES = 50_000  # every stage is kept in memory
NOISE_SIZE = 5.0  # edge lengths
CONTRAST = 1.5  # keeps slight deformation nearly gray

GRAY: Color = (0.62, 0.63, 0.65, 0.96)
RED: Color = (0.95, 0.12, 0.1, 0.96)
GREEN: Color = (0.05, 0.8, 0.2, 0.96)
INK: Color = (0.08, 0.08, 0.1, 1.0)
BLUE: Color = (0.05, 0.3, 1.0, 1.0)
PINK: Color = (1.0, 0.2, 0.7, 1.0)

CAPTIONS = {
    "Outline": "The shore that the grid is to fill.",
    "Lattice": "Equilateral triangles cover it.",
    "Trim": "Those in the water are removed.",
    "Snap to Edges": "Outer vertices move onto the shore.",
    "Snap to Corners": "Each corner takes the nearest one.",
    "Collapse Outer Edges": "Short edges on the shore are closed up.",
    "Collapse at Random": "Inner edges are closed up to break the rows.",
    "Remove Problems": "Ears go, and vertices get 5 to 8 neighbors.",
    "Relax": "Triangles pull towards equilateral, while eddies bend the rows.",
    "Remove Deformed": "Poor edges are flipped, collapsed or split.",
    "Finish": "The last poor triangles are nudged into shape.",
}


class Replay:
    """The stages of a grid's making. `settings.progress` says which one is shown."""

    def __init__(self, grid: Grid) -> None:
        if grid.outline is None:
            raise StonewrightError(
                "This town's grid was not made from an outline, so it has no stages. "
                "Try a town made with Draw Outline or make_grid."
            )
        if grid.new_land:
            raise StonewrightError(
                "This town's grid has been extended, so its making cannot be played again. "
                "Try a town that has its first outline."
            )
        if len(grid.triangles) > MAX_TRIANGLES:
            raise StonewrightError(
                f"Grids of up to {MAX_TRIANGLES:,} triangles can be replayed, and this one has "
                f"{len(grid.triangles):,}. Try a town with a longer edge length."
            )
        self.stages, self._edge_length, self._seed = stages_of(grid), grid.edge_length, grid.seed
        rings = grid.outline.all_rings
        shore = [np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) for ring in rings]
        self._shore = overlay.lines(np.concatenate(shore), overlay.GOLD, 2.5)
        self._shapes = lru_cache(maxsize=1)(self._make_shapes)

    def index(self, settings: GridViewSettings) -> int:
        return round(settings.progress * (len(self.stages) - 1))

    def stage(self, settings: GridViewSettings) -> GridStage:
        return self.stages[self.index(settings)]

    def move(self, settings: GridViewSettings, stages: int) -> None:
        settings.progress = (self.index(settings) + stages) / (len(self.stages) - 1)

    def step(self, settings: GridViewSettings, stages: int) -> None:
        """Move, and stop playing."""
        settings.playing = False
        self.move(settings, stages)

    def shapes(self, settings: GridViewSettings) -> list[Shape]:
        stage = self.stage(settings)
        return self._shapes(stage, settings.deformation, settings.marching, settings.shells)

    def _make_shapes(
        self, stage: GridStage, shaded: bool, marching: bool, shells: bool
    ) -> list[Shape]:
        vertices, triangles = stage.vertices, stage.triangles
        corners = vertices[triangles]
        edges = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2)
        shapes = [
            overlay.faces(corners, self._shades(stage) if shaded else GRAY),
            overlay.lines(edges, overlay.with_alpha(INK, 0.2 if marching or shells else 0.6), 1.0),
            self._shore,
        ]
        if shells:
            shapes.append(overlay.lines(diagrams.shell_edges(vertices, triangles), PINK))
        if marching:
            filled = perlin(vertices / (NOISE_SIZE * self._edge_length), seed=self._seed) > 0
            contour = diagrams.marching_triangles(vertices, triangles, filled)
            shapes.append(overlay.lines(contour, BLUE, 2.5))
            shapes.append(overlay.points(vertices, np.where(filled[:, None], INK, overlay.WHITE)))
        return shapes

    def _shades(self, stage: GridStage) -> Floats:
        """(m, 4): the color of each triangle's greater fault, as strong as that fault is."""
        by_area, by_angle = diagrams.deformation(stage.vertices, stage.triangles, self._edge_length)
        hue = np.where((by_area > by_angle)[:, None], RED, GREEN)
        return GRAY + (hue - GRAY) * np.maximum(by_area, by_angle)[:, None] ** CONTRAST
