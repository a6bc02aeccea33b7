"""The model of each pose, in the form that Blender stores, so that many are quickly joined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, normalized, owners, starts_of
from ..core.mesh import CORNER_EDGES, EDGES, UNTINTED, Attribute, Mesh
from .lattice import turned
from .rules import ROTATIONS


class _PoseSurface(NamedTuple):
    """What bending reads."""

    points: Floats  # (n, 3)
    corners: Ints
    normals: Floats  # (3, c)


class _Faces(NamedTuple):
    """What is the same in every rotation."""

    corners: Ints
    sizes: Ints
    edges: Ints
    corner_edges: Ints
    uvs: Floats  # with a u of 0 where a tint gives it
    tints: Ints  # of each corner, counted from 1; 0 is none
    slots: Ints
    smooth: Bools


class _PoseBytes:
    """An array for each pose, as bytes: Python joins many short ones faster than numpy."""

    def __init__(self, arrays: Sequence[np.ndarray]) -> None:
        self._dtype, self._row = arrays[0].dtype, arrays[0].shape[1:]
        self._bytes = [each.astype(self._dtype).tobytes() for each in arrays]

    def joined(self, poses: list[int]) -> np.ndarray:
        values = bytearray().join([self._bytes[pose] for pose in poses])
        return np.frombuffer(values, self._dtype).reshape(-1, *self._row)


class PoseMeshes:
    """Tables with a row for each pose. Every method needs at least one pose."""

    def __init__(self, models: Sequence[Mesh]) -> None:
        faces = [faces for model in models for faces in [_faces_of(model)] * ROTATIONS]
        self._surfaces = [each for model in models for each in _surfaces_of(model)]
        self.points = [each.points for each in self._surfaces]
        self.point_counts = np.array([len(points) for points in self.points])
        self.corner_counts, self.face_counts, self._edge_counts = np.array(
            [list(map(len, each[:3])) for each in faces]
        ).T
        self._faces = list(map(_PoseBytes, zip(*faces, strict=True)))
        self._points = _PoseBytes(self.points)

    def surfaces(self, poses: Ints) -> tuple[Floats, Ints, Floats]:
        """The (n, 3) points, each corner's point and the (3, c) normals of poses, end to end."""
        points, corners, normals = zip(
            *map(self._surfaces.__getitem__, poses.tolist()), strict=True
        )
        firsts = starts_of(self.point_counts[poses]).repeat(self.corner_counts[poses])
        return np.concatenate(points), firsts + np.concatenate(corners), np.concatenate(normals, 1)

    def joined(self, poses: Ints, hues: Floats) -> Mesh:
        """One mesh of the poses' models, with its edges. Row i of `hues` tints model i."""
        listed = poses.tolist()
        columns = (column.joined(listed) for column in self._faces)
        corners, sizes, edges, corner_edges, uvs, tints, slots, smooth = columns
        corner_counts, edge_counts = self.corner_counts[poses], self._edge_counts[poses]
        first_points = starts_of(self.point_counts[poses]).astype(np.int32)
        corners += first_points.repeat(corner_counts)
        edges += first_points.repeat(2 * edge_counts).reshape(-1, 2)
        corner_edges += starts_of(edge_counts).astype(np.int32).repeat(corner_counts)
        hues = np.hstack([np.zeros((len(hues), 1), np.float32), hues])
        uvs[:, 0] += hues.take(np.arange(0, hues.size, hues.shape[1]).repeat(corner_counts) + tints)
        points = self._points.joined(listed)
        mesh = Mesh.painted(points, corners, sizes, uvs, slots=slots, smooth=smooth)
        return mesh.with_attributes(
            {
                EDGES: Attribute("EDGE", "INT32_2D", edges),
                CORNER_EDGES: Attribute("CORNER", "INT", corner_edges),
            }
        )


def _faces_of(model: Mesh) -> _Faces:
    edges, corner_edges = model.find_edges()
    tints, uvs = model.tints.repeat(model.sizes), model.uvs.astype(np.float32)
    uvs[tints != UNTINTED, 0] = 0
    return _Faces(
        corners=model.corners.astype(np.int32),
        sizes=model.sizes.astype(np.int32),
        edges=edges.astype(np.int32),
        corner_edges=corner_edges.astype(np.int32),
        uvs=uvs,
        tints=(tints - UNTINTED).astype(np.int8),
        slots=model.slots,
        smooth=model.smooth,
    )


def _surfaces_of(model: Mesh) -> list[_PoseSurface]:
    normals = _corner_normals(model)
    return [
        _PoseSurface(
            turned(model.points, turn).astype(np.float32),
            model.corners,
            np.array(turned(normals, turn).T, np.float32, order="C"),
        )
        for turn in range(ROTATIONS)
    ]


def _corner_normals(model: Mesh) -> Floats:
    if not len(model.sizes):
        return np.zeros((0, 3))
    places, face = model.points[model.corners], owners(model.sizes)
    areas = np.add.reduceat(np.cross(places, places[model.next_corners()]), starts_of(model.sizes))
    flat, smooth = normalized(areas.astype(float))[face], model.smooth[face]
    shared = np.zeros(model.points.shape)
    np.add.at(shared, model.corners[smooth], flat[smooth])
    return np.where(smooth[:, None], normalized(shared)[model.corners], flat)
