"""The tree objects that a terrain's forest shows. Terrains share them while their colors agree."""

from collections.abc import Sequence
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ..common.appending import Appended
from ..common.materials import objects_in_other_scenes
from ..common.model_meshes import set_materials
from ..store.events import on
from ..store.root import RootSettings
from ..store.terrain import TerrainSettings
from ..store.wrapper import kind_of
from ..trees.api import SPECIES, tree_variants
from ..trees.painting import foliage_of, is_painted, new_foliage, paint_trees


def provide(settings: TerrainSettings) -> Steps[None]:
    """Give a terrain with no forest the models of its chosen species, for strokes to plant."""
    if settings.has_forest:
        return
    species = [name for name in SPECIES if name.upper() in settings.species]
    if not (listed := [*species, settings.rules] if settings.rules else species):
        raise StonewrightError("No species is chosen. Choose at least one.")
    settings.write_trees((yield from grown(listed)))
    settings.has_no_wild_trees = True


def grown(listed: Sequence[Any]) -> Steps[list[tuple[str, bpy.types.Object]]]:
    """The models of some species, each with the name of its own."""
    trees: list[tuple[str, bpy.types.Object]] = []
    for index, each in enumerate(listed):
        shares = index / len(listed), (index + 1) / len(listed)
        variants = yield from between(*shares, tree_variants.steps(each))
        name = each.lower() if isinstance(each, str) else str(index)
        trees += [(name, tree) for tree in variants]
    return trees


def regrow_deleted(settings: TerrainSettings) -> None:
    """Replace the models that were deleted, if their rules are still at hand."""
    for species in {each.species for each in settings.nursery if each.tree is None}:
        if rules := species if species in SPECIES else settings.rules:
            entries = [each for each in settings.nursery if each.species == species]
            for entry, tree in zip(entries, tree_variants(rules), strict=False):
                entry.tree = entry.tree or tree


def paint_models(settings: TerrainSettings) -> None:
    """Give a terrain's models its palette, and recolor no other terrain's or scene's trees."""
    root, entries = settings.id_data, [each for each in settings.nursery if each.tree]
    colors = RootSettings.of(root).palette.colors()
    meshes: list[Any] = [each.tree.data for each in settings.nursery if each.tree]
    if bare := [mesh for mesh in meshes if mesh.is_editable and not any(mesh.materials)]:
        material = new_foliage(colors)
        for mesh in bare:
            set_materials(mesh, [material])
    if all(is_painted(each, colors) for each in foliage_of(each.tree for each in entries)):
        return
    terrains = [obj for obj in bpy.data.objects if kind_of(obj) == "TERRAIN" and obj != root]
    theirs = {tree for obj in terrains for _, tree in TerrainSettings.of(obj).read_trees()}
    for entry in entries:
        if (tree := entry.tree) and (tree in theirs or tree.library):
            entry.tree = tree.copy()
    trees = [tree for _, tree in settings.read_trees()]
    made_real = [obj for obj in bpy.data.objects if obj.data in meshes and obj not in trees]
    paint_trees(trees, colors, others=[*theirs, *made_real, *objects_in_other_scenes(root)])


@on("blend_import_post")
def _take_models_out_of_the_scene(context: Any, *_: object) -> None:
    appended = Appended(context)
    for root in (obj for obj in appended.of_type(bpy.types.Object) if kind_of(obj) == "TERRAIN"):
        appended.take_out(tree for _, tree in TerrainSettings.of(root).read_trees())
