"""Making a mesh fit for materials that show only the front of a face."""

from typing import Any

import numpy as np

from ....geometry.core.arrays import Bools
from ....geometry.core.mesh import NORMALS, PAINT_ATTRIBUTES, REST, Attribute, Mesh
from ....geometry.core.palette import LAWN, TRIM, paints_at
from ...building.api import building_of, is_building
from ...common.meshes import read_attribute, read_vectors
from ...common.model_meshes import read_model, rendered_uv_map, write_model


def may_have_sheets(source: Any) -> bool:
    """Whether an artist's kit builds it. A kit's flag or awning may be a single face."""
    return is_building(source) and building_of(source).kit is not None


def built_in_sheets(mesh: Any) -> Bools:
    """The faces of the built-in art whose backs can be seen: grass, and a house's barge boards."""
    model = read_model(mesh)
    paints, uses = paints_at(model.uvs[model.starts]), np.bincount(model.corners)[model.corners]
    is_blade = (
        (paints == LAWN) & (model.sizes == 3) & (np.maximum.reduceat(uses, model.starts) == 1)
    )
    return is_blade | (paints == TRIM) & ~model.smooth & (REST in mesh.attributes)


def add_backs(mesh: Any, faces: Bools) -> None:
    """Give some faces a back, which spares them a material of their own."""
    if not faces.any() or mesh.vertices[0].groups:  # A skinned mesh would lose its weights.
        return
    written = {"position", "material_index", "sharp_face", NORMALS, rendered_uv_map(mesh)}
    attributes = {
        each.name: Attribute(each.domain, each.data_type, read_attribute(mesh, each.name))
        for each in mesh.attributes
        if each.domain != "EDGE"
        and not each.name.startswith(".")
        and each.name not in {*written, *PAINT_ATTRIBUTES}
    }
    if mesh.has_custom_normals or "sharp_edge" in mesh.attributes:
        normals = read_vectors(mesh.corner_normals, "vector")
        attributes[NORMALS] = Attribute("CORNER", "FLOAT_VECTOR", normals)
    model = read_model(mesh).with_attributes(attributes)
    backs = model.only(faces).flipped()
    if NORMALS in attributes:
        backs = backs.with_values(**{NORMALS: -backs[NORMALS]})
    write_model(mesh, Mesh.join([model, backs]), list(mesh.materials))
