"""What a game collides with besides the shell: ramps for stairs, and walls for railings."""

from functools import cache

import numpy as np

from ..core.batches import Batches
from ..core.instancing import MeshLibrary
from ..core.mesh import Mesh
from ..core.sketch import Sketch
from . import mapping
from .assembly import map_onto
from .builder import TownBuilder
from .cases import CASES
from .compiled_kit import NONE
from .style import Style
from .whole import small_plans


def collider_batches(builder: TownBuilder) -> Batches:
    """The colliders of props and trim, in meters. An artist's kit does not change them."""
    kit = builder.kit
    of_props, of_trims, numbers = _libraries(builder.style)
    for share, (prisms, props) in small_plans(builder):
        pieces = prisms.pieces[:, 1:]
        prism, column = np.nonzero(pieces != NONE)
        colliders = numbers[kit.case_of_module[prisms.pieces[prism, 0]], column]
        prism = prism[colliders != NONE]
        trim = of_trims.copy(colliders[colliders != NONE], prisms.paints[prism])
        points = map_onto(trim.mesh.points, prism[trim.copy_of_point], prisms, kit)
        placed = of_props.place(props.prop, props.placements, props.paints)
        yield share, builder.in_meters(Mesh.join([trim.mesh.at(points), placed]))


@cache
def _libraries(style: Style) -> tuple[MeshLibrary, MeshLibrary, np.ndarray]:
    """The colliders of each prop and of trim, and the (cases, trims) numbers of the latter."""
    of_props = [Sketch() for _ in range(len(style.props.names) + 1)]
    for sketch, prop in zip(of_props, style.props.by_name.values(), strict=False):
        if prop.collider:
            prop.collider(sketch)
    of_trims = [Sketch(width=mapping.HEIGHT + 1)]
    numbers = np.full((len(CASES), len(style.trims)), NONE)
    for name, draw in style.trim_colliders.items():
        for case in CASES:
            numbers[case.index, list(style.trims).index(name)] = len(of_trims)
            of_trims.append(Sketch(width=mapping.HEIGHT + 1))
            draw(of_trims[-1], style.measures.of(case))
    props, trims = (MeshLibrary([each.model() for each in group]) for group in (of_props, of_trims))
    return props, trims, numbers
