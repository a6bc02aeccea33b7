"""A material or node group that is copied from a template equals one that is built in the file."""

import gc

import bpy
import pytest
import stonewright as sw
from stonewright.shaders import templates
from towns import inner, round_grid

pytestmark = pytest.mark.every_version


def plain_values(struct):
    kinds = ("BOOLEAN", "INT", "FLOAT", "STRING", "ENUM")
    fields = (each for each in struct.bl_rna.properties if each.type in kinds)
    values = {each.identifier: getattr(struct, each.identifier) for each in fields}
    values.pop("session_uid", None)
    return {name: v[:] if hasattr(v, "__getitem__") else v for name, v in values.items()}


def described(block):
    tree = getattr(block, "node_tree", block)
    parts = [part for node in tree.nodes for part in (node, *node.inputs, *node.outputs)]
    links = [(k.from_socket.path_from_id(), k.to_socket.path_from_id()) for k in tree.links]
    active = tree.nodes.active and tree.nodes.active.name
    return block.users, block.use_fake_user, [plain_values(each) for each in parts], links, active


def new_file_with_trees(empty_file):
    bpy.ops.wm.read_homefile(filepath=empty_file)
    town = sw.Town.create(round_grid())
    town.fill([(inner(town.grid)[0], layer) for layer in range(3)])
    sw.House.create(floors=1)
    sw.apply_look(bpy.context.scene, clouds=0)
    return {block.name: described(block) for block in (*bpy.data.materials, *bpy.data.node_groups)}


def test_copies_equal_what_is_built_whatever_became_of_earlier_copies(empty_file, monkeypatch):
    templates.free_templates()
    gc.collect()
    with monkeypatch.context() as patch:
        patch.setattr(templates, "MOST_TEMPLATES", 0)
        built = new_file_with_trees(empty_file)
    assert {"Town Masonry", "Stonewright Copies", "Stonewright Outlines"} < built.keys()
    assert new_file_with_trees(empty_file) == built
    for block in (*bpy.data.materials, *bpy.data.node_groups):
        getattr(block, "node_tree", block).nodes.clear()
    assert new_file_with_trees(empty_file) == built
