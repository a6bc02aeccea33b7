"""The normals of a fight's faces, which change when a face beside them comes or goes."""

from collections.abc import Callable, Sequence

import numpy as np

from ..core.arrays import Floats, Ints, owners, ranges, starts_of
from ..core.mesh import CORNER_EDGES, EDGES, NORMALS, Attribute, Mesh
from ..core.steps import Steps
from .stages import BIRTH, DEATH, part_of, with_lifetimes

_SHADING = EDGES, CORNER_EDGES, NORMALS, "sharp_edge", "sharp_face"
_SAME_NORMAL = 1e-5


def with_normals(
    mesh: Mesh, stages: Sequence[int], normals_of: Callable[[Mesh], Floats]
) -> Steps[Mesh]:
    """The faces of some rising stages, each once for as long as it keeps its normals.

    Their lifetimes count in `stages`. In each, only the faces round those that change are shaded.
    """
    births, deaths = (np.searchsorted(stages, mesh[name]) for name in (BIRTH, DEATH))
    bare, face_of = mesh.without(*set(mesh.attributes) - set(_SHADING)), owners(mesh.sizes)
    corners_at = _Rows(mesh.corners, len(mesh.points))
    born_at, lost_at = (_Rows(column, len(stages) + 1) for column in (births, deaths))
    normals = np.full((len(mesh.corners), 3), np.inf, np.float32)
    shown, shaded = [], []  # for each stage, the faces that look new, and their normals
    for stage in range(len(stages)):
        changed = mesh.corners_of(np.append(born_at[[stage]], lost_at[[stage]]))
        near = corners_at[np.unique(mesh.corners[changed])]
        near = near[(births[face_of[near]] <= stage) & (stage < deaths[face_of[near]])]
        around = np.unique(face_of[near])
        corners = mesh.corners_of(around)
        found = normals_of(part_of(bare, around)[0]) if len(around) else normals[:0]
        differs = np.abs(found - normals[corners]).max(axis=1, initial=0) > _SAME_NORMAL
        differs &= np.isin(corners, near)  # At any other corner, some faces were missing.
        normals[corners[differs]] = found[differs]
        shown.append(np.unique(face_of[corners[differs]]))
        shaded.append(normals[mesh.corners_of(shown[-1])])
        yield stage / len(stages)
    faces, starts = np.concatenate(shown), owners(np.array([len(each) for each in shown]))
    ends, order = deaths[faces], np.argsort(faces, kind="stable")
    is_renewed = np.diff(faces[order]) == 0
    ends[order[:-1][is_renewed]] = starts[order[1:][is_renewed]]
    layers = {NORMALS: Attribute("CORNER", "FLOAT_VECTOR", np.concatenate(shaded))}
    part = part_of(mesh, faces)[0].without("sharp_edge", "sharp_face").with_attributes(layers)
    return with_lifetimes(part, starts, ends)


class _Rows:
    """Finds the rows in which a column of numbers below `count` has some values."""

    def __init__(self, column: Ints, count: int) -> None:
        self._order, self._sizes = np.argsort(column), np.bincount(column, minlength=count)
        self._starts = starts_of(self._sizes)

    def __getitem__(self, values: Ints | list[int]) -> Ints:
        return self._order[ranges(self._starts[values], self._sizes[values])]
