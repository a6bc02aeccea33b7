"""The node groups that join copies of shared models to a mesh, in their own colors.

The models are one mesh, in which each vertex has the number of its `model`. A mesh that shows
copies begins with loose vertices, and each vertex's `model` says what it is:

- Above 0: a copy of that model, with a `turn` about z, a `size` along each axis, and `paints`.
- OFFSET: the position is added to a vertex of the copies. These follow the copies, and the nth
  is for their nth vertex. That is how a copy is bent, and how trim gets its shape.
- 0: a vertex of the mesh's own faces.

`paints` holds nine columns of the palette, as three digits in each of three numbers. A model's
face that takes one has a `tint`, whose dot product with `paints` brings that digit to the units.
"""

from typing import Any

import numpy as np

from ..geometry.core import palette
from ..geometry.core.arrays import Floats, Ints
from .instancing import SIZE, TURN
from .nodes import Socket, Tree, shared_geometry_group

MODEL, PAINTS, TINT, MODELS = "model", "paints", "tint", "Models"
OFFSET = -1

_DIGITS = np.kron(np.eye(3), float(palette.WIDTH) ** np.arange(3)[:, None])  # (9, 3)
# A row for each of the nine, and a last one of zeros for UNTINTED.
_TINTS = np.pad(np.divide(1, _DIGITS, where=_DIGITS > 0, out=0 * _DIGITS), ((0, 1), (0, 0)))


def packed_paints(paints: Ints) -> Floats:
    """The (n, 3) values of `paints` for (n, 9) paints."""
    return np.dot(paints // palette.SHADES, _DIGITS)


def packed_tints(tints: Ints) -> Floats:
    """The (n, 3) values of `tint` for the tints of faces."""
    return _TINTS[tints]


def models_group() -> Any:
    """The group that splits the mesh of all models into an instance of each."""

    def build(tree: Tree, mesh: Socket) -> Socket:
        number = tree.attribute(MODEL, "INT")
        split = tree.add("GeometryNodeSplitToInstances", {0: mesh}, Group_ID=number)
        return _without(tree, split.out, MODEL)

    return shared_geometry_group("Stonewright Models", {}, build)


def copies_group(uv_map: str) -> Any:
    """The group that replaces a mesh's loose vertices by copies. It takes the models' object."""

    def build(tree: Tree, mesh: Socket, models: Socket) -> Socket:
        model = tree.attribute(MODEL, "INT")
        own = tree.add("GeometryNodeDeleteGeometry", {0: mesh, 1: tree.math("ABSOLUTE", model)})
        own_faces = _without(tree, own.out, MODEL, TURN, SIZE, PAINTS)
        return _painted(tree, _realized(tree, mesh, model, models, own_faces), uv_map)

    return shared_geometry_group("Stonewright Copies", {MODELS: "Object"}, build)


def _realized(tree: Tree, mesh: Socket, model: Socket, models: Socket, rest: Socket) -> Socket:
    """The copies, with `paints` on their vertices, and then the rest, as one mesh."""

    def count(comparison: str) -> Socket:
        inputs = {"Geometry": mesh, "Attribute": tree.math(comparison, model, 0)}
        return tree.add("GeometryNodeAttributeStatistic", inputs)["Sum"]

    def stored(field: Socket, data_type: str, at: Socket) -> Socket:
        inputs = {"Geometry": mesh, "Value": field, "Index": at}
        return tree.add("GeometryNodeSampleIndex", inputs, data_type=data_type).out

    def of_copy(name: str, data_type: str = "FLOAT_VECTOR") -> Socket:
        return stored(tree.attribute(name, data_type), data_type, index)

    index = tree.add("GeometryNodeInputIndex").out
    position, copies = tree.add("GeometryNodeInputPosition").out, count("GREATER_THAN")
    # New points, since those of the mesh would hand all its attributes on to the copies.
    places = stored(position, "FLOAT_VECTOR", index)
    points = tree.add("GeometryNodePoints", Count=copies, Position=places).out
    instances = tree.add(
        "GeometryNodeInstanceOnPoints",
        Points=_without(tree, points, "radius"),
        Instance=tree.add("GeometryNodeObjectInfo", Object=models)["Geometry"],
        Pick_Instance=True,
        Instance_Index=of_copy(MODEL, "INT") - 1,
        Rotation=tree.vector(0, 0, of_copy(TURN, "FLOAT")),
        Scale=of_copy(SIZE),
    ).out
    instances = _with(tree, instances, PAINTS, "FLOAT_VECTOR", "INSTANCE", Value=of_copy(PAINTS))
    # As one more instance, since joining it afterward would copy everything again.
    everything = tree.join(instances, tree.add("GeometryNodeGeometryToInstance", {0: rest}).out)
    return tree.add(
        "GeometryNodeSetPosition",
        Geometry=tree.add("GeometryNodeRealizeInstances", {0: everything}).out,
        Selection=tree.math("LESS_THAN", index, count("LESS_THAN")),
        Offset=stored(position, "FLOAT_VECTOR", index + copies),
    ).out


def _painted(tree: Tree, copies: Socket, uv_map: str) -> Socket:
    paints, tint, uv = (tree.attribute(name, "FLOAT_VECTOR") for name in (PAINTS, TINT, uv_map))
    digits = tree.math("FLOOR", tree.math("DOT_PRODUCT", paints, tint))
    u = (tree.math("MODULO", digits, palette.WIDTH) + 0.5) / palette.WIDTH
    # Found on faces, since spreading a vector over all the corners takes longer than the rest.
    tinted = tree.add("GeometryNodeFieldOnDomain", {0: tint}, domain="FACE", data_type="BOOLEAN")
    values = {"Selection": tinted.out, "Value": tree.vector(u, uv.xyz()[1])}
    return _without(tree, _with(tree, copies, uv_map, "FLOAT2", "CORNER", **values), PAINTS, TINT)


def _with(
    tree: Tree, geometry: Socket, name: str, data_type: str, domain: str, **inputs: Socket
) -> Socket:
    options = {"data_type": data_type, "domain": domain, "Name": name, **inputs}
    return tree.add("GeometryNodeStoreNamedAttribute", {0: geometry}, **options).out


def _without(tree: Tree, geometry: Socket, *names: str) -> Socket:
    for name in names:
        geometry = tree.add("GeometryNodeRemoveAttribute", {0: geometry}, Name=name).out
    return geometry
