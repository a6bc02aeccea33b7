"""A town as an object for each building, with its props as linked duplicates."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.cells.table import CellKind
from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, between
from ...geometry.town.builder import TownBuilder
from ...geometry.town.owners import BuildingOwners
from ...geometry.town.plan import Plan
from ...geometry.town.separate import SeparateTown, separate
from ...geometry.town.whole import small_plans
from ..building.api import Building, whole_building
from ..building.whole import MAX_MESH_TRIANGLES
from ..common.model_meshes import Materials, write_batches
from ..common.ownership import deleted_on_failure
from ..common.progress import Progress, run_steps
from ..store.wrapper import collection_in_use
from .display import TownDisplay
from .objects import kept_objects
from .placed import duplicates_for
from .stored import read_town_wobble

MAX_OBJECTS = 50_000
_BUILT = {CellKind.HOUSE: "Houses", CellKind.HALL: "Halls", CellKind.RAMPART: "Ramparts"}


def to_objects(
    town: Building, *, details: bool, linked_props: bool, progress: Progress | None
) -> bpy.types.Collection:
    """A new collection in the scene, with a town's buildings and props where they stand."""
    if not town.cells:
        raise StonewrightError(f'"{town.object.name}" has no cells. Build something first.')
    collection = run_steps(_convert(town, bool(details), bool(linked_props)), progress)
    collection_in_use().children.link(collection)
    return collection


def _convert(town: Building, details: bool, linked: bool) -> Steps[bpy.types.Collection]:
    whole = whole_building(town)
    display = whole.display
    assert isinstance(display, TownDisplay)
    advice = "Turn Details off, or export it as glTF"
    whole.require_at_most(MAX_MESH_TRIANGLES, "separate objects", advice, details=details)
    builder, wobble = display.builder(whole.state), read_town_wobble(town.settings)
    owners = BuildingOwners(builder)
    plans = yield from between(0, 0.1, _plans(whole.name, builder, owners, details, linked))
    steps = separate(builder, owners, plans, wobble, plants=details, copies=linked)
    parts = yield from between(0.1, 0.5, steps)
    feet = wobble.bend(owners.feet() * display.unit)
    with deleted_on_failure():
        objects = _TownObjects(town.object, builder, display.materials())
        yield from between(0.5, 1, objects.add_all(parts, owners, feet, town.matrix))
    return objects.collection


def _plans(
    name: str, builder: TownBuilder, owners: BuildingOwners, details: bool, linked: bool
) -> Steps[list[tuple[float, Plan]]]:
    """The town's plans. One with too many objects is refused as soon as that is known."""
    plans, count = [], len(owners.kinds)
    for share, plan in small_plans(builder, details=details):
        plans.append((share, plan))
        count += len(plan.props.prop) * linked
        if count > MAX_OBJECTS:
            has_room = len(owners.kinds) <= MAX_OBJECTS
            advice = "Separate only its buildings" if has_room else "Convert it to one mesh"
            raise StonewrightError(
                f'"{name}" would make more objects than the limit of {MAX_OBJECTS:,}. {advice}.'
            )
        yield share
    return plans


class _Child(NamedTuple):
    """A prop or a user's object that a building is to have."""

    name: str
    group: str
    make: Callable[[str], Any]  # which is given the object's name
    place: Floats


class _TownObjects:
    """Makes the objects, in collections that are in no scene yet."""

    def __init__(self, root: Any, builder: TownBuilder, materials: Materials) -> None:
        self._root, self._name, self._materials = root, root.name, materials
        self.collection = bpy.data.collections.new(f"{root.name} Objects")
        self._collections: dict[tuple[str, ...], Any] = {(): self.collection}
        groups = builder.style.props.groups
        self._groups = {prop: group for group, props in groups.items() for prop in props}
        self._plants = self._groups.get((builder.style.plants or ("",))[0], "")

    def add_all(
        self, parts: SeparateTown, owners: BuildingOwners, feet: Floats, matrix: Floats
    ) -> Steps[None]:
        names, props = owners.names(), {number: list[_Child]() for number in parts.bodies}
        # Meshes come first, since giving one a material makes Blender go over every object.
        for (name, model, places), buildings in parts.copies:
            mesh = yield from between(0, 0, self._mesh(name.title(), [model], np.zeros(3)))
            for number, place in zip(buildings.tolist(), places, strict=True):
                make = partial(bpy.data.objects.new, object_data=mesh)
                child = _Child(name.title(), self._groups[name], make, place)
                props.setdefault(number, []).append(child)
        kept = kept_objects(self._root)
        duplicates = duplicates_for(self._root, [each for each, _ in parts.objects])
        for placed, number in parts.objects:
            if each := duplicates.get(placed.id):
                child = _Child(kept[placed.key].label, "Placed", each.make, each.matrix)
                props.setdefault(number, []).append(child)
        # Blender sorts each new block in by its name, and begins to look at the end.
        numbers, meshes = sorted(props, key=names.__getitem__), {}
        for done, number in enumerate(numbers):
            share, name = 0.5 * done / len(numbers), names[number]
            models = {name: parts.bodies.pop(number, [])}
            if number in parts.plants:
                models[f"{name} Grass"] = parts.plants.pop(number)
            for label, batches in models.items():
                steps = self._mesh(label, batches, feet[number])
                meshes[label] = yield from between(share, share, steps)
        for done, number in enumerate(numbers):
            name, foot = names[number], feet[number]
            body = bpy.data.objects.new(name, meshes[name])
            body.matrix_world = Matrix(matrix.tolist()) @ Matrix.Translation(foot.tolist())
            self._collection((_BUILT.get(owners.kinds[number], "Ground"),)).objects.link(body)
            if grass := meshes.get(f"{name} Grass"):
                self._attach(bpy.data.objects.new(f"{name} Grass", grass), body, self._plants)
            for _ in self._add_props(body, name, props[number], foot):
                yield 0.5 + 0.5 * done / len(numbers)

    def _add_props(self, body: Any, name: str, props: list[_Child], foot: Floats) -> Iterator[None]:
        counts, from_foot = Counter[str](), Matrix.Translation((-foot).tolist())
        for prop, group, make, place in sorted(props, key=lambda each: each.name):
            counts[prop] += 1
            self._attach(obj := make(f"{name} {prop} {counts[prop]:02}"), body, group)
            obj.matrix_basis = from_foot @ Matrix(place.tolist())
            yield

    def _mesh(self, name: str, models: list[Mesh], origin: Floats) -> Steps[bpy.types.Mesh]:
        mesh = bpy.data.meshes.new(name)
        if models:
            batches = ((0.0, each.at(each.points - origin)) for each in models)
            yield from write_batches(mesh, batches, self._materials)
        return mesh

    def _attach(self, obj: Any, body: Any, group: str) -> None:
        obj.parent = body
        obj.matrix_parent_inverse.identity()
        self._collection(("Props", group)).objects.link(obj)

    def _collection(self, path: tuple[str, ...]) -> Any:
        if path not in self._collections:
            self._collections[path] = bpy.data.collections.new(f"{self._name} {': '.join(path)}")
            self._collection(path[:-1]).children.link(self._collections[path])
        return self._collections[path]
