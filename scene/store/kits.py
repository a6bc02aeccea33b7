"""What a kit stores on its collection, and on each of the objects in it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ...geometry.core.arrays import Bools, Floats, Ints
from ...geometry.core.mesh import Mesh
from ...geometry.kits.pieces import Design, Designs, Marks
from .rules import RULE_ITEMS, RuleSwitches
from .schema import HasFields, Items, Schema, Versioned, array, field, hidden
from .updates import Signal

# The arrays of a stored model. Digests in files depend on their order.
MODEL_ARRAYS = ("points", "corners", "uvs", "sizes", "slots", "smooth", "grassy")

rules_changed: Signal["KitSettings"] = Signal()


class HasMarks(HasFields):
    """The marks that an artist gave to a house's piece, in place of the built-in ones."""

    has_marks: bool = hidden()
    filled: Ints = array(np.int64, 3)
    empty: Ints = array(np.int64, 3)
    ground: Ints = array(np.int64, 3)
    covers: Ints = array(np.int64, 3)
    marks: str = hidden(  # a view of the above as JSON, which is empty for the built-in marks
        get=lambda self: json.dumps(self.read_marks()) if self.has_marks else "",
        set=lambda self, text: self.write_marks(Marks.of(*json.loads(text)) if text else None),
    )

    def read_marks(self) -> Marks | None:
        lists = (getattr(self, kind).tolist() for kind in Marks._fields)
        return Marks.of(*lists) if self.has_marks else None

    def write_marks(self, marks: Marks | None) -> None:
        self.has_marks = marks is not None
        if marks:
            self.filled, self.empty, self.ground, self.covers = map(np.array, marks)


class KitDesign(Schema, HasMarks):
    """An applied variant, named after its piece. Its arrays are those of a painted `Mesh`."""

    weight: float = hidden()
    has_model: bool = hidden()  # or else it is built with the built-in one
    points: Floats = array(float, 3)
    corners: Ints = array(np.int64)
    uvs: Floats = array(np.float32, 2)
    sizes: Ints = array(np.int64)
    slots: Ints = array(np.int64)
    smooth: Bools = array(bool)
    grassy: Bools = array(bool)

    def read(self) -> Design:
        arrays = {name: getattr(self, name) for name in MODEL_ARRAYS if self.has_model}
        return Design(Mesh.painted(**arrays) if arrays else None, self.weight, self.read_marks())

    def write(self, design: Design) -> None:
        self.weight, self.has_model = design.weight, design.model is not None
        self.write_marks(design.marks)
        for name in MODEL_ARRAYS if design.model else ():
            setattr(self, name, getattr(design.model, name))


class KitMaterial(Schema):
    """One of the artist's materials. Its name outlives the material."""

    material: bpy.types.Material | None = hidden()


class KitProblem(Schema):
    """A problem, named after the object at fault: a pointer would keep a deleted one alive."""

    message: str = hidden()


class KitSettings(Versioned, RuleSwitches):
    STORED_AS = bpy.types.Collection, "stonewright_kit"

    kind: str = hidden()  # of the roots that it is for, such as "TOWN"
    unit: float = hidden()  # the meters in a grid edge, as the kit is laid out
    origin: tuple[float, float, float] = hidden()
    arrangement: str = hidden()  # a checksum of where the pieces were put
    # The snapshot: the kit as it was last applied.
    designs: Items[KitDesign] = hidden()
    materials: Items[KitMaterial] = hidden()
    digest: str = hidden()  # of the designs
    problems: Items[KitProblem] = hidden()  # for the sidebar
    set_aside: bpy.types.Collection | None = hidden()  # the artist's models that Reset took out
    skipped_rules: set[str] = field(
        "Rules Turned Off",
        "The details that this kit never adds",
        items=RULE_ITEMS,
        update=rules_changed,
    )

    def write_snapshot(self, designs: Designs, materials: list[bpy.types.Material]) -> None:
        self.designs.clear()
        self.materials.clear()
        digest = hashlib.blake2b(digest_size=16)
        for name, variants in designs.items():
            for design in variants:
                stored, model = self.designs.add(), design.model and digest_of(design.model)
                stored.name = name
                stored.write(design)
                digest.update(f"{name} {design.weight} {model}{stored.marks}".encode())
        for material in materials:
            slot = self.materials.add()
            slot.name, slot.material = material.name, material
        self.digest = digest.hexdigest() if designs else ""

    @contextmanager
    def snapshot_on_trial(
        self, designs: Designs, materials: list[bpy.types.Material]
    ) -> Iterator[None]:
        """Write a snapshot, and put the old one back if the block fails."""
        old, digest = self.read_snapshot(), self.digest
        slots = [(slot.name, slot.material) for slot in self.materials]
        self.write_snapshot(designs, materials)
        try:
            yield
        except BaseException:
            self.write_snapshot(old, [])
            self.digest = digest
            for name, material in slots:
                slot = self.materials.add()
                slot.name, slot.material = name, material
            raise

    def read_snapshot(self) -> Designs:
        designs: dict[str, list[Design]] = {}
        for stored in self.designs:
            designs.setdefault(stored.name, []).append(stored.read())
        return designs

    def lost_materials(self) -> list[str]:
        """A message for each of the snapshot's materials that has been deleted."""
        return [
            f'The material "{stored.name}" of the kit "{self.id_data.name}" was deleted, so its '
            "faces are built as walls. Give them another material, and apply the kit."
            for stored in self.materials
            if stored.material is None
        ]


class KitPart(Versioned, HasMarks):
    """What an object is to a kit."""

    STORED_AS = bpy.types.Object, "stonewright_part"

    role: str = hidden()  # such as "VARIANT" or "GUIDE"
    piece: str = hidden()
    rank: int = hidden()  # the variant's place among those of its piece
    built_in: str = hidden()  # the digest of the model as it was laid out
    weight: float = field(
        "Weight",
        "How often this variant is built, beside the others. At 0 it never is",
        default=1,
        soft_min=0,
        soft_max=10,
    )


def digest_of(model: Mesh) -> str:
    """A digest that is equal for models that a mesh would store alike."""
    digest = hashlib.blake2b(digest_size=12)
    for name in MODEL_ARRAYS:
        # Adding zero turns -0.0 into 0.0.
        digest.update((getattr(model, name).astype(np.float32) + np.float32(0)).tobytes())
    return digest.hexdigest()


def kit_kind(collection: bpy.types.Collection | None) -> str:
    """The kind of root that a kit is for; empty for anything that is no kit."""
    return KitSettings.of(collection).kind if KitSettings.is_on(collection) else ""


def role_of(obj: bpy.types.Object | None) -> str:
    """An object's role in a kit; empty for anything that has none."""
    return KitPart.of(obj).role if KitPart.is_on(obj) else ""
