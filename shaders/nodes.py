"""A small builder that lets node trees read like formulas.

Nodes are made by type and sockets found by identifier, so a translated interface changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import bpy

COLUMN_WIDTH = 220
ROW_HEIGHT = 200
_GROUP_TAG, _GEOMETRY_TAG = "stonewright_shader", "stonewright_group"
_KINDS = {"VALUE": "Float", "VECTOR": "Vector", "RGBA": "Color"}

Sockets = dict[str, "Socket"]


class Socket:
    """An output socket. Arithmetic on it adds Math or Vector Math nodes."""

    def __init__(self, tree: Tree, socket: bpy.types.NodeSocket) -> None:
        self.tree, self.socket = tree, socket

    def __add__(self, other: Any) -> Socket:
        return self if other == 0 else self.tree.math("ADD", self, other)  # `sum` starts from 0

    def __sub__(self, other: Any) -> Socket:
        return self.tree.math("SUBTRACT", self, other)

    def __rsub__(self, other: Any) -> Socket:
        return self.tree.math("SUBTRACT", other, self)

    def __mul__(self, other: Any) -> Socket:
        return self.tree.math("MULTIPLY", self, other)

    def __truediv__(self, other: Any) -> Socket:
        return self.tree.math("DIVIDE", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def xyz(self) -> tuple[Socket, Socket, Socket]:
        parts = self.tree.share("ShaderNodeSeparateXYZ", Vector=self)
        return parts["X"], parts["Y"], parts["Z"]


class Node:
    """A node. Outputs are found by identifier, as `node["Color"]`; `node.out` is the first."""

    def __init__(self, tree: Tree, node: Any) -> None:
        self.tree, self.node = tree, node

    def __getitem__(self, key: str | int) -> Socket:
        return Socket(self.tree, _find(self.node.outputs, key))

    @property
    def out(self) -> Socket:
        return Socket(self.tree, next(socket for socket in self.node.outputs if socket.enabled))


class Tree:
    """Empties a node tree and fills it anew. As a context manager it lays the nodes out."""

    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree
        self._shared: dict[tuple[Any, ...], Node] = {}
        tree.nodes.clear()

    def __enter__(self) -> Tree:
        return self

    def __exit__(self, *_: object) -> None:
        # A node is made after its inputs, so one backward pass finds its distance from the output.
        consumers: dict[Any, list[Any]] = {node: [] for node in self.tree.nodes}
        for link in self.tree.links:
            consumers[link.from_node].append(link.to_node)
        column: dict[Any, int] = {}
        rows: dict[int, int] = {}
        places: list[int] = []
        for node in reversed(consumers):
            column[node] = max((column.get(user, 0) + 1 for user in consumers[node]), default=0)
            row = rows[column[node]] = rows.get(column[node], -1) + 1
            places[:0] = (-column[node] * COLUMN_WIDTH, -row * ROW_HEIGHT)
        self.tree.nodes.foreach_set("location", places)  # one by one, each would update the tree

    def add(self, kind: str, inputs: Mapping[Any, Any] | None = None, /, **values: Any) -> Node:
        """Add a node. Lower-case keywords set its properties, capitalised ones feed its inputs.

        An underscore stands for a space. `inputs` takes indices and awkward identifiers.
        """
        node = self.tree.nodes.new(kind)
        feeds = dict(inputs or {})
        for name, value in values.items():
            if name[0].islower():
                setattr(node, name, value)
            else:
                feeds[name.replace("_", " ")] = value
        for key, value in feeds.items():
            target = _find(node.inputs, key)
            if isinstance(value, Socket):
                self.tree.links.new(value.socket, target)
            elif target.type == "VECTOR" and isinstance(value, int | float):
                target.default_value = (value,) * 3
            elif target.default_value != value:
                target.default_value = value
        return Node(self, node)

    def share(self, kind: str, inputs: Mapping[Any, Any] | None = None, /, **values: Any) -> Node:
        """As `add`, but equal calls give one node, which must therefore stay as it is.

        Blender checks a whole tree at each edit, so the time goes with the square of its nodes.
        """
        given = {**(inputs or {}), **values}.items()
        key = (kind, *((name, getattr(value, "socket", value)) for name, value in given))
        if key not in self._shared:
            self._shared[key] = self.add(kind, inputs, **values)
        return self._shared[key]

    def math(self, operation: str, *operands: Any) -> Socket:
        """A Math node, or a Vector Math node when an operand is a vector or a color."""
        kind = "ShaderNodeVectorMath" if any(map(_is_vector, operands)) else "ShaderNodeMath"
        return self.share(kind, dict(enumerate(operands)), operation=operation).out

    def vector(self, x: Any, y: Any, z: Any = 0.0) -> Socket:
        return self.share("ShaderNodeCombineXYZ", X=x, Y=y, Z=z).out

    def mix(self, factor: Any, start: Any, end: Any, **options: str) -> Socket:
        """A blend of two colors."""
        inputs = {"Factor_Float": factor, "A_Color": start, "B_Color": end}
        return self.share("ShaderNodeMix", inputs, data_type="RGBA", **options)["Result_Color"]

    def mix_shaders(self, factor: Socket | float, start: Socket, end: Socket) -> Socket:
        return self.add("ShaderNodeMixShader", {0: factor, 1: start, 2: end}).out

    def emission(self, color: Socket) -> Socket:
        return self.add("ShaderNodeEmission", Color=color).out

    def bsdf(self, **inputs: Any) -> Socket:
        return self.add("ShaderNodeBsdfPrincipled", **inputs).out

    def output(self, surface: Socket) -> None:
        self.add("ShaderNodeOutputMaterial", Surface=surface)

    def attribute(self, name: str, data_type: str = "FLOAT") -> Socket:
        return self.add("GeometryNodeInputNamedAttribute", data_type=data_type, Name=name).out

    def join(self, *geometries: Socket) -> Socket:
        joined = self.add("GeometryNodeJoinGeometry")
        for each in reversed(geometries):  # A new link goes first.
            self.tree.links.new(each.socket, joined.node.inputs[0])
        return joined.out

    def smoothstep(self, value: Any, low: Any, high: Any, start: Any = 0, end: Any = 1) -> Socket:
        """A value that eases from `start` to `end` as `value` goes from `low` to `high`."""
        inputs = dict(enumerate((value, low, high, start, end)))
        return self.share("ShaderNodeMapRange", inputs, interpolation_type="SMOOTHSTEP").out

    def group(self, name: str, build: Callable[..., Sockets], **inputs: Socket) -> Node:
        """A node for the file's shader group of this name, which `build` fills on first use.

        Several small trees are made much sooner than one large one.
        """
        group = shader_group(name) or _new_shader_group(name, build, inputs)
        return self.add("ShaderNodeGroup", dict(enumerate(inputs.values())), node_tree=group)


def find_group(tag: str, name: str) -> bpy.types.NodeTree | None:
    """The file's own node group whose property `tag` holds a name, whatever it is called now."""
    local = (each for each in bpy.data.node_groups if each.library is None)
    return next((each for each in local if each.get(tag) == name), None)


def shader_group(name: str) -> bpy.types.NodeTree | None:
    """The group that `Tree.group` made under a name."""
    return find_group(_GROUP_TAG, name)


def add_sockets(group: Any, side: str, kinds: Mapping[str, str]) -> None:
    """Give a group an "INPUT" or an "OUTPUT" for each name, of a kind such as "Float"."""
    for name, kind in kinds.items():
        group.interface.new_socket(name, in_out=side, socket_type=f"NodeSocket{kind}")


def new_geometry_group(name: str, inputs: Mapping[str, str], build: Callable[..., Socket]) -> Any:
    """A group whose geometry `build` makes from the tree, the given geometry and the inputs."""
    group = bpy.data.node_groups.new(name, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        add_sockets(group, side, {"Geometry": "Geometry"})
    add_sockets(group, "INPUT", inputs)
    with Tree(group) as tree:
        given = tree.add("NodeGroupInput")
        tree.add("NodeGroupOutput", {0: build(tree, *(given[i] for i in range(1 + len(inputs))))})
    return group


def shared_geometry_group(
    name: str, inputs: Mapping[str, str], build: Callable[..., Socket]
) -> Any:
    """The file's geometry group of this name. It is made on first use, and again if emptied."""
    group: Any = find_group(_GEOMETRY_TAG, name)
    if group and not group.links:
        del group[_GEOMETRY_TAG]
        return shared_geometry_group(name, inputs, build)
    if not group:
        group = new_geometry_group(name, inputs, build)
        group[_GEOMETRY_TAG] = name
    return group


def _new_shader_group(name: str, build: Callable[..., Sockets], inputs: Sockets) -> Any:
    group = bpy.data.node_groups.new(f"Stonewright {name}", "ShaderNodeTree")
    add_sockets(group, "INPUT", {label: _KINDS[s.socket.type] for label, s in inputs.items()})
    with Tree(group) as tree:
        given = tree.add("NodeGroupInput")
        outputs = build(tree, *(given[index] for index in range(len(inputs))))
        add_sockets(group, "OUTPUT", {label: _KINDS[s.socket.type] for label, s in outputs.items()})
        tree.add("NodeGroupOutput", dict(enumerate(outputs.values())))
    group[_GROUP_TAG] = name
    return group


def _find(sockets: Any, key: str | int) -> Any:
    if isinstance(key, int):
        return sockets[key]
    for socket in sockets:
        if socket.identifier == key:
            return socket
    raise KeyError(f"no socket {key!r} among {[socket.identifier for socket in sockets]}")


def _is_vector(operand: Any) -> bool:
    if isinstance(operand, Socket):
        return operand.socket.type in {"VECTOR", "RGBA"}
    return isinstance(operand, tuple)
