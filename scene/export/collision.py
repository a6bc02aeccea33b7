"""The unseen meshes that a game's physics uses."""

from dataclasses import replace
from typing import Any

from ...geometry.core.steps import Steps
from ..building.api import building_of, is_building
from ..terrain import is_terrain
from .options import ExportOptions
from .scratch import ScratchData
from .sources import MeshPart, shell_part

COLLISION_SUFFIX = "-colonly"  # which Godot turns into a static body


def collision_parts(
    source: Any, parts: list[MeshPart], scratch: ScratchData, options: ExportOptions
) -> Steps[list[MeshPart]]:
    """A building's shell and colliders, a terrain's ground and road, and anything else as is."""
    if is_building(source):
        building, colliders = building_of(source), options.details is not False
        solids = [(yield from shell_part(building, scratch, options, colliders=colliders))]
    else:
        wanted = ("", "Road") if is_terrain(source) else ("",)
        solids = [replace(p, mesh=scratch.own(p.mesh.copy())) for p in parts if p.name in wanted]
    return [replace(p, name=f"{p.name} Collision{COLLISION_SUFFIX}".strip()) for p in solids]
