"""The objects in a kit's collection, and which piece each stands for.

Every variant is the child of a guide, which names its piece and is its frame. Names of objects
mean nothing, so the artist may change them.
"""

import zlib
from collections import defaultdict
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.core.arrays import Floats
from ...geometry.core.mesh import Mesh
from ...geometry.house.marks import Marks
from ...geometry.kits.pieces import KitPiece
from ..common.materials import GLASS, MASONRY, PaletteMaterials
from ..common.meshes import write_attribute
from ..common.model_meshes import Materials, write_model
from . import layout
from .families import FAMILIES
from .reading import GRASS, MODELLED_TYPES, Slots, read_models
from .snapshot import digest_of, kit_settings

VARIANT, GUIDE, LABELS, GAPS = "VARIANT", "GUIDE", "LABELS", "GAPS"

_ROLE = "stonewright_role"
_HOLD = 0.5  # a guide holds what has its origin within this many units of its own
_ROUNDING = 1e-4
_STOREY = 1.6  # units from a variant up to the next
_COLORS = {LABELS: (0.9, 0.88, 0.82, 1.0), GAPS: (1.0, 0.03, 0.1, 1.0)}


def part_of(obj: bpy.types.Object) -> Any:
    """What an object is to a kit: its `role`, its `piece` and a variant's `weight`."""
    return obj.stonewright_part  # type: ignore[attr-defined]


def role_of(obj: Any) -> str:
    return part_of(obj).role if obj and obj.is_property_set("stonewright_part") else ""


def marks_of(obj: Any, kind: str) -> Marks | None:
    """Those of a variant in a kit of this kind; None if its piece takes none."""
    piece = FAMILIES[kind].pieces().get(part_of(obj).piece)
    return piece and piece.marks and (Marks.from_text(part_of(obj).marks) or piece.marks)


class Workbench:
    def __init__(self, collection: bpy.types.Collection) -> None:
        self._collection = collection
        self._settings = kit_settings(collection)
        self.pieces = FAMILIES[self._settings.kind].pieces()
        self.unit: float = self._settings.unit

    def objects(self, role: str) -> list[Any]:
        return [obj for obj in self._collection.all_objects[:] if role_of(obj) == role]

    def variants(self) -> dict[str, list[Any]]:
        """Each piece's objects, oldest first."""
        found: dict[str, list[Any]] = {name: [] for name in self.pieces}
        for obj in sorted(self.objects(VARIANT), key=lambda obj: (part_of(obj).rank, obj.name)):
            found.get(part_of(obj).piece, []).append(obj)
        return found

    def strays(self) -> list[Any]:
        """Models that the artist has put in the collection, and that stand for no piece."""
        return [obj for obj in self.objects("") if obj.type in MODELLED_TYPES]

    def materials(self) -> Materials:
        paintwork = PaletteMaterials(self._collection)
        return [paintwork[MASONRY], paintwork[GLASS]]

    def lay_out(self) -> None:
        """Add whichever pieces are missing, and renew those that the artist has not touched."""
        for piece in self.pieces.values():
            self._folder(piece.group)  # so that the Outliner lists these before the guides
        self.settle()
        spots, labels = layout.arrange(self.pieces.values())
        origin = Vector(self._settings.origin)
        places = {name: origin + Vector(spot) * self.unit for name, spot in spots.items()}
        arrangement = f"{zlib.crc32(repr(spots).encode()):x}"
        if self._settings.arrangement != arrangement:  # a later release has other pieces
            self._settings.arrangement = arrangement
            self._rearrange(places)
        guides = self._guides()
        for name, objects in self.variants().items():
            piece = self.pieces[name]
            if not objects:
                self._new_variant((guides[name] or [self._new_guide(piece, places[name])])[0])
            self._renew(piece, objects)
        if not self.objects(LABELS):
            lettering = self._new_marks(LABELS)
            lettering.location = origin
            layout.write_labels(lettering.data, labels, self.unit)

    def restore_materials(self) -> None:
        """Put the palette materials back in the slots that deleting them has emptied."""
        materials = self.materials()
        for obj in self.objects(VARIANT):
            for slot, material in zip(obj.material_slots, materials, strict=False):
                if slot.material is None:
                    slot.material = material

    def settle(self) -> None:
        """Give a guide to each copy that was dragged out of one, and to a model put into one."""
        tenants = defaultdict(list)
        for obj in (obj for objects in self.variants().values() for obj in objects):
            tenants[obj.parent if role_of(obj.parent) == GUIDE else None].append(obj)
        homeless: list[tuple[Any, Any]] = [(obj, Vector()) for obj in tenants.pop(None, [])]
        for guide, objects in tenants.items():
            first, *others = sorted(objects, key=lambda obj: _distance(obj, guide))
            offset = _world(first).translation - _world(guide).translation
            homeless += [(obj, offset) for obj in others if _distance(obj, first) > self._hold]
        vacant = [guide for guide in self.objects(GUIDE) if guide not in tenants]
        for obj, offset in homeless + [(stray, None) for stray in self.strays()]:
            guide = next((guide for guide in vacant if _distance(obj, guide) < self._hold), None)
            if guide:
                vacant.remove(guide)
            elif offset is not None:
                piece = self.pieces[part_of(obj).piece]
                guide = self._new_guide(piece, _world(obj).translation - offset)
            if guide:
                self._move_in(obj, guide, keeps_place=True)

    def add_variant(self, original: Any) -> Any:
        """A copy of a variant, in a new guide above those that the piece has."""
        name = part_of(original).piece
        guides = self._guides()[name]
        guide = original.parent.copy()
        storey = layout.HOUSE_STOREY if self.pieces[name].marks else _STOREY
        guide.location.z = max(other.location.z for other in guides) + storey * self.unit
        self._folder("Guides").objects.link(guide)
        if original.data.is_editmode:
            original.update_from_editmode()
        copy = original.copy()
        copy.data = original.data.copy()
        self._folder(self.pieces[name].group).objects.link(copy)
        self._move_in(copy, guide, keeps_place=False)
        return copy

    def reset(self, name: str) -> None:
        """Delete a piece's variants, and lay out the built-in one."""
        _delete([*self.variants()[name], *self._guides()[name][1:], *self.objects(GAPS)])
        self.lay_out()

    def show_gaps(self, gaps: list[tuple[Any, Mesh]]) -> None:
        """Replace the marks that a check left by a model on each of some variants."""
        _delete(self.objects(GAPS))
        for obj, model in gaps:
            marks = self._new_marks(GAPS)
            marks.parent, marks.show_in_front = obj.parent, True
            write_model(marks.data, model.at(model.points * self.unit), marks.data.materials[:])

    @property
    def _hold(self) -> float:
        return _HOLD * self.unit

    def _guides(self) -> dict[str, list[Any]]:
        """Each piece's guides, the one by its label first."""
        found = defaultdict(list)
        for guide in sorted(self.objects(GUIDE), key=lambda guide: guide.name):
            found[part_of(guide).piece].append(guide)
        return found

    def _rearrange(self, places: dict[str, Vector]) -> None:
        _delete(self.objects(LABELS))
        for name, guides in self._guides().items():
            step = places.get(name, guides[0].location) - guides[0].location
            for guide in guides:
                guide.location += step

    def _new_guide(self, piece: KitPiece, place: Vector) -> Any:
        guide = self._new_object(f"{piece.name} guide", GUIDE, "Guides")
        part_of(guide).piece = piece.name
        layout.write_wires(guide.data, piece.wires * self.unit)
        guide.location, guide.rotation_euler.z = place, piece.turn
        return guide

    def _new_variant(self, guide: Any) -> None:
        piece = self.pieces[part_of(guide).piece]
        obj = self._new_object(piece.name, VARIANT, piece.group)
        part_of(obj).piece, obj.parent = piece.name, guide
        self._write_built_in(obj, piece)

    def _renew(self, piece: KitPiece, objects: list[Any]) -> None:
        """An untouched object may still show the built-in piece of an earlier release."""
        current = digest_of(piece.model.at(piece.model.points * self.unit))
        old = [obj for obj in objects if part_of(obj).built_in not in ("", current)]
        for obj, model in zip(old, read_models(old, Slots()) if old else (), strict=True):
            if obj.mode == "OBJECT" and is_untouched(obj, model):
                self._write_built_in(obj, piece)

    def _write_built_in(self, obj: Any, piece: KitPiece) -> None:
        model = piece.model.at(piece.model.points * self.unit)
        write_model(obj.data, model, self.materials())
        if piece.is_module and not piece.marks:
            write_attribute(obj.data, GRASS, "BOOLEAN", "FACE", model.grassy)
        part_of(obj).built_in = digest_of(model)

    def _move_in(self, obj: Any, guide: Any, *, keeps_place: bool) -> None:
        part, name = part_of(obj), part_of(guide).piece
        if part.piece != name:
            part.built_in = part.marks = ""
        part.rank = 1 + max((part_of(other).rank for other in self.variants()[name]), default=-1)
        part.role, part.piece = VARIANT, name
        in_guide = _world(guide if keeps_place else obj.parent).inverted_safe() @ _world(obj)
        obj.parent = guide
        obj.matrix_parent_inverse, obj.matrix_basis = Matrix(), _tidied(in_guide, self.unit)

    def _new_marks(self, role: str) -> Any:
        obj = self._new_object(role.title(), role, "Guides")
        if self._collection.get(role) is None:
            material = self._collection[role] = bpy.data.materials.new(f".Kit {role.title()}")
            material.diffuse_color = _COLORS[role]
        obj.data.materials.append(self._collection[role])
        obj.color = _COLORS[role]
        return obj

    def _new_object(self, name: str, role: str, folder: str) -> Any:
        obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        part_of(obj).role = role
        obj.hide_select = obj.hide_render = role != VARIANT
        self._folder(folder).objects.link(obj)
        return obj

    def _folder(self, name: str) -> bpy.types.Collection:
        for child in self._collection.children:
            if child.get(_ROLE) == name:
                return child
        child = bpy.data.collections.new(name)
        child[_ROLE] = name
        self._collection.children.link(child)
        return child


def is_untouched(obj: Any, model: Mesh) -> bool:
    """Whether an object, read as this model, is as it was laid out."""
    return digest_of(model) == part_of(obj).built_in


def extent_of(objects: list[Any]) -> Floats:
    """The world corners of the objects' bounding boxes."""
    return np.array([_world(obj) @ Vector(corner) for obj in objects for corner in obj.bound_box])


def _world(obj: Any) -> Matrix:
    """`matrix_world` is stale in a hidden kit, and on the line after a move."""
    if obj.parent is None:
        return obj.matrix_basis.copy()
    return _world(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def _distance(first: Any, second: Any) -> float:
    return (_world(first).translation - _world(second).translation).length


def _tidied(matrix: Matrix, unit: float) -> Matrix:
    """A copy that was only dragged must still count as untouched, whatever the rounding."""
    return Matrix() if np.allclose(np.array(matrix), np.eye(4), atol=_ROUNDING * unit) else matrix


def _delete(objects: list[Any]) -> None:
    if objects:
        bpy.data.batch_remove([*objects, *(obj.data for obj in objects if obj.data.users == 1)])
