"""What a town or a house does when one of its settings is changed, and after undo."""

from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ..common.chunks import Chunks
from ..store.events import on
from ..store.migrations import FORMAT_VERSION
from ..store.root import RootSettings, colors_changed, kit_changed, seed_changed, shape_changed
from ..store.wrapper import kind_of
from .api import building_of, is_building


@shape_changed.connect
def _refresh(settings: RootSettings) -> None:
    if is_building(settings.id_data):
        building_of(settings.id_data)._redraw()


@seed_changed.connect
def _reseed(settings: RootSettings) -> None:
    if is_building(settings.id_data):
        building_of(settings.id_data)._reseed()


@colors_changed.connect
def _repaint(settings: RootSettings) -> None:
    if is_building(settings.id_data):
        building_of(settings.id_data).repaint()


@kit_changed.connect
def _take_kit(settings: RootSettings) -> None:
    before, settings.kit_name = settings.kit_name, settings.kit.name if settings.kit else ""
    try:
        _refresh(settings)
    except StonewrightError as refusal:  # A kit that was chosen in the panel cannot fill the house.
        if settings.kit is None or before == settings.kit_name:
            settings.kit_name = before
            raise
        settings.kit = bpy.data.collections.get(before)
        settings.kit_refusal = str(refusal)
    except BaseException:
        settings.kit_name = before
        raise
    else:
        settings.kit_refusal = ""


@on("blend_import_post")
def _repaint_appended(context: Any, *_: object) -> None:
    """Reuse Local Data gives a root the materials of one that was appended before it."""
    for obj in [each.id for each in context.import_items if kind_of(each.id)]:
        chunks, settings = Chunks(obj), RootSettings.of(obj)
        is_ours = obj.is_editable and settings.format_version <= FORMAT_VERSION
        if is_ours and chunks.is_painted and chunks.materials.is_shared(obj):
            colors_changed.send(settings)


@on("undo_post", "redo_post")
def _repaint_after_undo(*_: object) -> None:
    """Undo brings back a palette's colors, but leaves its image's pixels as they were."""
    for obj in bpy.data.objects:
        if kind_of(obj) and obj.is_editable and (chunks := Chunks(obj)).is_painted:
            settings = RootSettings.of(obj)
            if settings.format_version <= FORMAT_VERSION:
                chunks.materials.paint(settings.palette.colors())
