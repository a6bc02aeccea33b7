"""The node group that shows one stage of a baked fight."""

from typing import Any

from ..geometry.boss.stages import BIRTH, DEATH
from .nodes import Socket, Tree, find_group, new_geometry_group

STAGE = "Stage"  # the group's input
_NAME, _TAG = "Stonewright Stage", "stonewright_stage"


def stage_group() -> Any:
    """The file's group that deletes the faces which a stage lacks, made on first use."""
    if not (group := find_group(_TAG, _NAME)):
        group = new_geometry_group(_NAME, {STAGE: "Int"}, _only_stage)
        group[_TAG] = _NAME
    return group


def is_stage_group(group: Any) -> bool:
    return bool(group and _TAG in group)


def _only_stage(tree: Tree, mesh: Socket, stage: Socket) -> Socket:
    is_absent = tree.math("GREATER_THAN", tree.attribute(BIRTH), stage)
    is_absent += tree.math("LESS_THAN", tree.attribute(DEATH), stage + 0.5)
    return tree.add("GeometryNodeDeleteGeometry", {0: mesh, 1: is_absent}, domain="FACE").out
