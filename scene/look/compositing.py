"""The outlines in a scene's compositor, where they come straight after Render Layers.

The user's own nodes stay where they are, and work on the outlined picture.
"""

from typing import Any

import bpy

from ...shaders import outlines
from ...shaders.daylight import BACKDROP
from ...shaders.nodes import COLUMN_WIDTH, ROW_HEIGHT
from ..common import compat
from ..common.ownership import delete_unused
from ..store.look import LookSettings

_ADDED = "stonewright_added"  # marks the nodes and trees that go when the look does
_MODE = "stonewright_mode"  # on the outline group: the mode that it was built for
_RENDER_LAYERS, _GROUP = "CompositorNodeRLayers", "CompositorNodeGroup"


def ensure_own_tree(scene: bpy.types.Scene) -> None:
    """Give the scene a tree that can be changed without changing any other scene."""
    tree = compat.compositor_of(scene)
    if tree is None:
        tree = compat.start_compositor(scene, "Stonewright Compositing")
        tree[_ADDED] = True
    elif not tree.is_editable or sum(compat.compositor_of(s) == tree for s in bpy.data.scenes) > 1:
        if not any(_ADDED in node for node in tree.nodes):
            LookSettings.of(scene).user_compositor = tree
        compat.set_compositor(scene, tree.copy())


def install(scene: bpy.types.Scene) -> None:
    look = LookSettings.of(scene)
    for layer in scene.view_layers:
        if BACKDROP not in layer.aovs:
            layer.aovs.add().name = BACKDROP
        layer.update_render_passes()
    if look.outline_group is None:
        look.outline_group = bpy.data.node_groups.new("Stonewright Outlines", "CompositorNodeTree")
        outlines.add_interface(look.outline_group)
    tree = compat.compositor_of(scene)
    if not _outline_nodes(scene):
        _uninstall_nodes(tree)
        for source in _sources(scene, tree):
            _insert(tree, source, look.outline_group)
    for node in _outline_nodes(scene):
        _feed_passes(tree, node)
    update(scene)


def update(scene: bpy.types.Scene) -> None:
    """Follow the look's settings."""
    look = LookSettings.of(scene)
    group = look.outline_group
    if group is not None and group.get(_MODE) != look.outlines:
        outlines.build_outlines(group, look.outlines, compat.interpolate_bilinearly)
        group[_MODE] = look.outlines
    ink, paper = (*look.line_color, 1), (*look.paper_color, 1)
    values = look.line_width, ink, look.line_fade, paper, look.vignette
    for node in _outline_nodes(scene):
        for socket, value in zip(node.inputs[len(outlines.PASSES) :], values, strict=True):
            socket.default_value = value


def uninstall(scene: bpy.types.Scene) -> None:
    look, tree = LookSettings.of(scene), compat.compositor_of(scene)
    if tree is not None and tree.is_editable:
        is_all_ours = _ADDED in tree and all(_ADDED in node for node in tree.nodes)
        if look.user_compositor is not None or (is_all_ours and not tree.is_embedded_data):
            compat.set_compositor(scene, look.user_compositor)
            delete_unused(tree)
        else:
            _uninstall_nodes(tree)
    look.user_compositor = None
    for layer in scene.view_layers:
        if BACKDROP in layer.aovs:
            layer.aovs.remove(layer.aovs[BACKDROP])


def _outline_nodes(scene: bpy.types.Scene) -> list[Any]:
    tree, group = compat.compositor_of(scene), LookSettings.of(scene).outline_group
    nodes = tree.nodes if tree and group else ()
    return [node for node in nodes if getattr(node, "node_tree", None) == group]


def _sources(scene: bpy.types.Scene, tree: Any) -> list[Any]:
    """The Render Layers nodes whose pictures are used. One is wired up if nothing is shown."""
    outputs = [node for node in tree.nodes if node.bl_idname == compat.COMPOSITOR_OUTPUT]
    if not any(node.inputs[0].is_linked for node in outputs):
        source = _add(tree, _RENDER_LAYERS, (-2 * COLUMN_WIDTH, 0))
        source.scene = scene
        output = outputs[0] if outputs else _add(tree, compat.COMPOSITOR_OUTPUT, (COLUMN_WIDTH, 0))
        tree.links.new(source.outputs[0], output.inputs[0])
    return [n for n in tree.nodes if n.bl_idname == _RENDER_LAYERS and n.outputs[0].is_linked]


def _insert(tree: Any, source: Any, group: Any) -> None:
    node = _add(tree, _GROUP, (source.location.x + 320, source.location.y + ROW_HEIGHT))
    node.node_tree = group
    for link in source.outputs[0].links:
        tree.links.new(node.outputs[0], link.to_socket)
    tree.links.new(source.outputs[0], node.inputs[0])


def _feed_passes(tree: Any, node: Any) -> None:
    sources = [link.from_node for link in node.inputs[0].links]
    passes = {socket.identifier: socket for source in sources for socket in source.outputs}
    for name, socket in zip(outlines.PASSES, node.inputs, strict=False):
        if name in passes and not socket.is_linked:  # Workbench has no normals
            tree.links.new(passes[name], socket)


def _uninstall_nodes(tree: Any) -> None:
    added = [node for node in tree.nodes if _ADDED in node]
    for node in (node for node in added if node.bl_idname == _GROUP):
        for feed in (link.from_socket for socket in node.inputs[:1] for link in socket.links):
            for link in node.outputs[0].links:
                tree.links.new(feed, link.to_socket)
    # What the user has since wired to a node of ours keeps that node.
    for node in sorted(added, key=lambda node: node.bl_idname != _GROUP):
        if node.bl_idname == _GROUP or all(_ADDED in other for other in tree.nodes):
            tree.nodes.remove(node)


def _add(tree: Any, kind: str, location: tuple[float, float]) -> Any:
    node = tree.nodes.new(kind)
    node.location, node.select = location, False
    node[_ADDED] = True
    return node
