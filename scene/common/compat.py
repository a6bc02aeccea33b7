"""Every difference between the Blender versions and set-ups that Stonewright supports."""

from collections.abc import Mapping
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError

_FIVE = bpy.app.version >= (5, 0, 0)

EEVEE: Any = "BLENDER_EEVEE" if _FIVE else "BLENDER_EEVEE_NEXT"
FLOAT_SOLVER: Any = "FLOAT" if _FIVE else "FAST"
COMPOSITOR_OUTPUT = "NodeGroupOutput" if _FIVE else "CompositorNodeComposite"
COMPOSITOR_SWITCHES = ("render.use_compositing", *(() if _FIVE else ("use_nodes",)))

# How a scene is made to render a video, in the order in which to set it.
VIDEO_FORMAT = {
    **({"render.image_settings.media_type": "VIDEO"} if _FIVE else {}),
    "render.image_settings.file_format": "FFMPEG",
}


def use_cycles(scene: Any, purpose: str) -> None:
    """Make Cycles a scene's engine. It is an add-on, which the user may have disabled."""
    try:
        scene.render.engine = "CYCLES"
    except TypeError:
        raise StonewrightError(
            f"{purpose} needs Cycles, which is disabled. Enable it in Preferences > Add-ons."
        ) from None


def set_light_sampling(owner: Any, on: bool) -> None:
    """Say whether Cycles aims rays at a material or a world. It holds while Cycles is disabled."""
    name = "sampling_method" if isinstance(owner, bpy.types.World) else "emission_sampling"
    stored = owner.bl_system_properties_get(do_create=True) if _FIVE else owner
    if "cycles" not in stored:
        stored["cycles"] = {}
    if stored["cycles"].get(name) != int(on):
        stored["cycles"][name] = int(on)  # in both lists, 0 is None and 1 is Automatic
        owner.update_tag()


def get_input(modifier: Any, name: str) -> Any:
    """An input of a Geometry Nodes modifier, by its name in the group. None if it has none."""
    if not (socket := modifier.node_group.interface.items_tree.get(name)):
        return None
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, socket.identifier).value
    return modifier.get(socket.identifier)


def set_inputs(modifier: Any, values: Mapping[str, Any]) -> None:
    """Set inputs of a Geometry Nodes modifier, by the names in its group."""
    for socket in modifier.node_group.interface.items_tree:
        if socket.name not in values:
            continue
        if hasattr(modifier, "properties"):
            getattr(modifier.properties.inputs, socket.identifier).value = values[socket.name]
        else:
            modifier[socket.identifier] = values[socket.name]
    modifier.id_data.update_tag()


def input_path(modifier: Any, name: str) -> str:
    """The data path, from its object, of an input of a Geometry Nodes modifier."""
    identifier = modifier.node_group.interface.items_tree[name].identifier
    form = ".properties.inputs.{}.value" if hasattr(modifier, "properties") else '["{}"]'
    return modifier.path_from_id() + form.format(identifier)


def node_tree_of(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    """The shader tree of a material or a world, which Blender 4.5 makes only on request."""
    if not _FIVE:
        owner.use_nodes = True
    assert owner.node_tree is not None
    return owner.node_tree


def nodes_of(owner: Any, kind: str) -> list[Any]:
    """The nodes of one type in a material or a world, which in Blender 4.5 may have no tree."""
    nodes = owner.node_tree.nodes if owner.node_tree else ()
    return [node for node in nodes if node.type == kind]


def compositor_of(scene: Any) -> Any:
    """The scene's compositing tree, in use or not; None if it has none."""
    return scene.compositing_node_group if _FIVE else scene.node_tree


def start_compositor(scene: Any, name: str) -> Any:
    """Give a scene an empty compositing tree."""
    if _FIVE:
        tree = scene.compositing_node_group = bpy.data.node_groups.new(name, "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        return tree
    scene.use_nodes = True
    scene.node_tree.nodes.clear()
    return scene.node_tree


def set_compositor(scene: Any, tree: Any) -> None:
    """Swap a scene's compositing tree. In Blender 4.5 the tree is part of the scene, and stays."""
    if _FIVE:
        scene.compositing_node_group = tree


def interpolate_bilinearly(node: Any) -> None:
    """Make a Translate node of the compositor blend between pixels."""
    if _FIVE:
        next(s for s in node.inputs if s.identifier == "Interpolation").default_value = "Bilinear"
    else:
        node.interpolation = "BILINEAR"
