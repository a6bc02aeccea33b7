"""Bringing things that an older release saved up to the present format.

To change the format, add migrations for the next version to the end of the list. A migration works
on raw ID properties, never on today's schemas, so that it stays right when those change again.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple

import bpy

from ....geometry.core.errors import StonewrightError
from ..events import on
from ..kits import KitPart, KitSettings
from ..look import HiddenSun, LookSettings
from ..materials import MaterialMark, StoredPalette
from ..root import RootSettings
from ..schema import Versioned
from . import version_2, version_3, version_4


class Migration(NamedTuple):
    version: int  # the format that it leads to
    schema: type[Versioned]  # the one that holds the thing's version
    apply: Callable[[Any], None]  # to the data-block
    # Recognizes a thing of ours that version 1 gave no version.
    finds_unversioned: Callable[[Any], bool] | None = None


MIGRATIONS = (
    Migration(2, RootSettings, version_2.migrate_building),
    Migration(2, KitSettings, version_2.migrate_kit),
    Migration(2, KitPart, version_2.migrate_part, version_2.is_part),
    Migration(2, RootSettings, version_2.migrate_terrain),
    Migration(2, RootSettings, version_2.migrate_boss),
    Migration(2, MaterialMark, version_2.migrate_material, version_2.is_our_material),
    Migration(2, StoredPalette, version_2.migrate_palette, version_2.has_palette),
    Migration(2, LookSettings, version_2.migrate_look),
    Migration(2, HiddenSun, version_2.migrate_sun, version_2.is_hidden_sun),
    Migration(3, RootSettings, version_3.migrate_heightmap),
    Migration(3, RootSettings, version_3.migrate_boss),
    Migration(3, KitSettings, version_3.migrate_kit),
    Migration(3, RootSettings, version_3.migrate_transform),
    Migration(3, StoredPalette, version_3.migrate_meadows, version_2.has_palette),
    Migration(4, RootSettings, version_4.migrate_road),
    Migration(4, RootSettings, version_4.migrate_town_road),
)
FORMAT_VERSION = MIGRATIONS[-1].version

_migrated: set[int] = set()  # the versions that anything in the open file was migrated from


def migrate(owner: bpy.types.ID) -> None:
    """Bring whatever a data-block stores up to the present format."""
    old = {each: at for each in MIGRATIONS if 0 < (at := _version(each, owner)) < FORMAT_VERSION}
    for migration, version in old.items():
        if version < migration.version:
            migration.apply(owner)
    for migration, version in old.items():
        migration.schema.of(owner).format_version = FORMAT_VERSION
        _migrated.add(version)


def require_readable(stored: Versioned) -> None:
    """Refuse a thing that a newer release saved, and migrate one in an older format."""
    if (version := stored.format_version) > FORMAT_VERSION:
        raise StonewrightError(
            f'"{stored.id_data.name}" was saved by a newer Stonewright (format version {version}; '
            f"this one reads up to {FORMAT_VERSION}). Update the extension to edit it."
        )
    if 0 < version < FORMAT_VERSION:
        migrate(stored.id_data)


def _version(migration: Migration, owner: bpy.types.ID) -> int:
    """The format of the thing that a migration is for; 0 if the data-block has none."""
    schema, finds = migration.schema, migration.finds_unversioned
    assert schema.STORED_AS
    if not isinstance(owner, schema.STORED_AS[0]):
        return 0
    version = schema.of(owner).format_version if schema.is_on(owner) else 0
    return version or int(bool(finds and finds(owner)))


# Panels may not write, so things are migrated as they arrive: opened, appended or linked.
@on("load_post", "blend_import_post")
def _migrate_file(*_: object) -> None:
    data = bpy.data
    for owner in (*data.objects, *data.collections, *data.materials, *data.scenes):
        migrate(owner)


@on("undo_post", "redo_post")
def _migrate_again(*_: object) -> None:
    """An undo step from before a migration brings the old format back."""
    if _migrated:
        _migrate_file()


@on("load_pre")
def _forget(*_: object) -> None:
    _migrated.clear()


def register(undo: ExitStack) -> None:
    if hasattr(bpy.data, "objects"):
        _migrate_file()
    else:  # While Blender enables an extension, the open file is out of reach.
        bpy.app.timers.register(_migrate_file)
        undo.callback(_cancel_migration)


def _cancel_migration() -> None:
    if bpy.app.timers.is_registered(_migrate_file):
        bpy.app.timers.unregister(_migrate_file)
