"""The kit that a root builds with. Every click asks, so the answer is nearly free."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightWarning
from ...geometry.core.mesh import FIRST_ARTIST_SLOT
from ...geometry.kits.pieces import Design, in_wall_paint
from .families import FAMILIES
from .snapshot import KIT_FORMAT_VERSION, kit_kind, kit_settings, lost_materials, read_snapshot

_CATALOGUES_KEPT = 4
# By the digest of a snapshot's content, so that these cannot go stale.
_catalogues: dict[tuple[Any, ...], Any] = {}


class KitInUse(NamedTuple):
    catalogue: Any
    materials: tuple[bpy.types.Material | None, ...] = ()  # the artist's; None if deleted
    skipped_rules: frozenset[str] = frozenset()
    complaints: tuple[str, ...] = ()

    @property
    def fingerprint(self) -> str:
        """Changes whenever the same plan would build something else, or needs a new warning."""
        names = [material and material.name_full for material in self.materials]
        return f"{self.catalogue.fingerprint} {names} {len(self.complaints)}"

    def materials_or(self, stand_in: bpy.types.Material) -> list[bpy.types.Material]:
        return [material or stand_in for material in self.materials]

    def warn(self) -> None:
        warn_of(self.complaints)


def warn_of(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, StonewrightWarning, stacklevel=3)


def kit_in_use(settings: Any) -> KitInUse:
    """The root's own kit as it was last applied, or else the built-in one."""
    if settings.kit is None or _why_unusable(settings):
        built_in = FAMILIES[settings.kind].catalogue({})
        return KitInUse(built_in, complaints=complaints_of(settings))
    kit = kit_settings(settings.kit)
    materials = tuple(stored.material for stored in kit.materials)
    lost = [FIRST_ARTIST_SLOT + index for index, found in enumerate(materials) if found is None]
    complaints = complaints_of(settings) if lost else ()
    return KitInUse(_catalogue(kit, lost), materials, frozenset(kit.skipped_rules), complaints)


def complaints_of(settings: Any) -> tuple[str, ...]:
    """What a root misses of its kit."""
    if reason := _why_unusable(settings):
        return (f'"{settings.id_data.name}" builds with the built-in kit, since {reason}.',)
    return tuple(lost_materials(settings.kit)) if settings.kit else ()


def _why_unusable(settings: Any) -> str | None:
    kit = settings.kit
    if kit is None:
        name = settings.kit_name
        return f'its kit "{name}" was deleted. Undo, or choose another kit' if name else None
    if kit_kind(kit) != settings.kind:
        return f'"{kit.name}" is no kit for a {settings.kind.lower()}. Choose another kit'
    if kit_settings(kit).format_version > KIT_FORMAT_VERSION:
        return f'its kit "{kit.name}" was saved by a newer Stonewright. Update the extension'
    return None


def _catalogue(kit: Any, lost_slots: list[int]) -> Any:
    key = kit.kind, kit.digest, *lost_slots
    catalogue = _catalogues.pop(key, None) or FAMILIES[kit.kind].catalogue(
        {
            name: [_without(design, lost_slots) for design in variants]
            for name, variants in read_snapshot(kit).items()
        }
    )
    _catalogues[key] = catalogue
    if len(_catalogues) > _CATALOGUES_KEPT:
        del _catalogues[next(iter(_catalogues))]
    return catalogue


def _without(design: Design, slots: list[int]) -> Design:
    model = design.model
    return design._replace(model=model and in_wall_paint(model, np.isin(model.slots, slots)))
