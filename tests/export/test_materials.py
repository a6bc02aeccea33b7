"""Export knows our materials by their mark, and lays the patterns that their nodes show."""

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import Glb, small_town
from releases import PROMISES
from stonewright.geometry.core.palette import SHADES, WIDTH
from stonewright.geometry.styles.harbor.patterns import PATTERNS
from stonewright.scene.common.chunks import Chunks
from stonewright.scene.common.compat import node_tree_of
from stonewright.scene.common.materials import (
    GLASS,
    MASONRY,
    PaletteMaterials,
    golem_material,
    marble,
)
from stonewright.scene.store.materials import MaterialMark, material_kind


def exported_materials(obj, folder):
    (path,) = sw.export(obj, folder / "thing.glb")
    return {each["name"]: each for each in Glb(path).json["materials"]}


def reopen(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)


def test_a_users_image_of_the_palettes_size_is_not_taken_for_ours(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    material = bpy.data.materials.new("Stripes")
    tree = node_tree_of(material)
    tree.nodes.new("ShaderNodeValue").label = "Glow"
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Stripes", WIDTH, SHADES)
    tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    bpy.context.object.data.materials.append(material)
    reopen(tmp_path)  # Nor does the migration take it.
    assert set(exported_materials(bpy.data.objects["Cube"], tmp_path)) == {"Stripes"}
    assert not MaterialMark.is_on(bpy.data.materials["Stripes"])


def test_a_users_copy_exports_with_their_changes(scene, tmp_path):
    town = small_town()
    obj, ours = town.to_mesh(), Chunks(town.object).materials
    masonry, glass = ours[MASONRY].copy(), ours[GLASS].copy()
    obj.data.materials[0], obj.data.materials[1] = masonry, glass
    number = next(node for node in glass.node_tree.nodes if node.type == "VALUE")
    number.label, number.outputs[0].default_value = "Mine", 0.5
    found = exported_materials(obj, tmp_path)
    assert "Bricks" in found
    assert found["Lit Glass"]["emissiveFactor"][0] == pytest.approx(0.5)

    texture = next(node for node in masonry.node_tree.nodes if node.type == "TEX_IMAGE")
    texture.image = bpy.data.images.new("Photo", 16, 16)
    assert masonry.name in exported_materials(obj, tmp_path)


@pytest.mark.filterwarnings("error::stonewright.StonewrightWarning")
def test_patterns_that_are_not_built_in_outlast_the_file(scene, tmp_path):
    town = small_town()
    harbor, other = town.to_mesh(), town.to_mesh()
    patterns = PATTERNS._replace(
        bricks=PATTERNS.bricks._replace(length=0.38, height=0.225),
        tiles=PATTERNS.tiles._replace(materials=()),
    )
    materials = PaletteMaterials(bpy.data.collections.new("Other"))
    materials.complete("Other", patterns)
    materials.paint(town.settings.palette.colors())
    materials.set_numbers(town.cell_size, 0)
    other.data.materials[0] = materials[MASONRY]
    names = harbor.name, other.name
    reopen(tmp_path)

    def uvs(name):
        (path,) = sw.export(bpy.data.objects[name], tmp_path / "town.glb")
        meshes = trimesh.load_scene(path, process=False).geometry.values()
        return {mesh.visual.material.name: np.ptp(mesh.visual.uv[:, 0]) for mesh in meshes}

    small, large = map(uvs, names)
    assert set(small) - set(large) == {"Tiles"}
    assert large["Bricks"] == pytest.approx(small["Bricks"] / 2)


@pytest.mark.parametrize(
    ("part", "make"), [("carving", marble), ("boss", lambda: golem_material("Heartstone"))]
)
def test_the_first_releases_shared_materials_are_found_again(scene, part, make):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / f"{part}.blend"))
    before = list(bpy.data.materials)
    assert make() in before


def test_a_newer_releases_material_is_refused(scene, tmp_path):
    obj = small_town().to_mesh()
    MaterialMark.of(obj.data.materials[0]).format_version += 1
    with pytest.raises(sw.StonewrightError, match="newer Stonewright"):
        sw.export(obj, tmp_path / "town.glb")


@pytest.mark.parametrize("part", ["town", "house", "kit", "terrain", "world", "workshop"])
def test_the_first_releases_materials_get_their_mark(scene, part):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / f"{part}.blend"))
    endings = ("Masonry", "Glass", "Water", "Foliage", "Ground", "Ruin Plaster", "Ruin Stone")
    kinds = set()
    for material in bpy.data.materials:
        ending = next((each for each in endings if material.name.split(".")[0].endswith(each)), "")
        if ending:
            kinds.add(kind := material_kind(material))
            assert kind == ending.upper().replace(" ", "_")
        if ending in ("Masonry", "Ruin Plaster", "Ruin Stone"):
            assert MaterialMark.of(material).patterns.read() == PATTERNS
    assert "MASONRY" in kinds
