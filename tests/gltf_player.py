"""Plays a .glb file as its specification says, with no help from Blender or Stonewright."""

import json
import struct
from functools import cache

import numpy as np
from trimesh.transformations import quaternion_matrix, quaternion_slerp

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])


class GltfPlayer:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self._binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.array = cache(self._array)
        self.clips = {each["name"]: each for each in self.json.get("animations", ())}

    def seconds(self, clip):
        """The first and the last time of a clip's keys."""
        inputs = [self.array(sampler["input"]) for sampler in self.clips[clip]["samplers"]]
        return min(times[0, 0] for times in inputs), max(times[-1, 0] for times in inputs)

    def surface(self, time, clip="Animation", only=None):
        """The (n, 3, 3) corners and normals of all triangles with Z up, and each one's material.

        `only` lists the names of the nodes to draw.
        """
        worlds, corners, normals, materials = self.worlds(time, clip), [], [], []
        for index, node in enumerate(self.json["nodes"]):
            if only and node["name"] not in only:
                continue
            for primitive in (
                self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ()
            ):
                values = {name: self.array(each) for name, each in primitive["attributes"].items()}
                matrices = worlds[index][None]
                if "skin" in node:
                    skin = self.json["skins"][node["skin"]]
                    binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
                    joints = worlds[skin["joints"]] @ binds.transpose(0, 2, 1)
                    matrices = np.einsum(
                        "nk,nkij->nij", values["WEIGHTS_0"], joints[values["JOINTS_0"]]
                    )
                turns, triangles = (
                    matrices[:, :3, :3],
                    self.array(primitive["indices"]).reshape(-1, 3),
                )
                corners.append(
                    ((turns @ values["POSITION"][..., None])[..., 0] + matrices[:, :3, 3])[
                        triangles
                    ]
                )
                turned = (turns @ values["NORMAL"][..., None])[..., 0]
                normals.append((turned / np.linalg.norm(turned, axis=1, keepdims=True))[triangles])
                material = "material" in primitive and self.json["materials"][primitive["material"]]
                materials += [material["name"] if material else ""] * len(triangles)
        return np.concatenate(corners), np.concatenate(normals), np.array(materials)

    def worlds(self, time, clip="Animation"):
        """Each node's matrix in the world, with Z up."""
        nodes = [REST | node for node in self.json["nodes"]]
        for animation in [self.clips[clip]] if clip in self.clips else ():
            for channel in animation["channels"]:
                target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
                nodes[target["node"]][target["path"]] = self._sampled(sampler, np.float32(time))
        worlds = np.empty((len(nodes), 4, 4))
        waiting = [(index, Z_UP) for index in self.json["scenes"][0]["nodes"]]
        for index, parent in waiting:
            node = nodes[index]
            local = quaternion_matrix(np.roll(node["rotation"], 1)) * (*node["scale"], 1)
            local[:3, 3] = node["translation"]
            worlds[index] = parent @ local
            waiting += [(child, worlds[index]) for child in node.get("children", ())]
        return worlds

    def named_worlds(self, time=0):
        """Each node's matrix in the world by its name."""
        names = (node["name"] for node in self.json["nodes"])
        return dict(zip(names, self.worlds(time), strict=True))

    def _sampled(self, sampler, time):
        times, values = self.array(sampler["input"]).ravel(), self.array(sampler["output"])
        key = np.searchsorted(times, time, side="right") - 1
        if key < 0 or key == len(times) - 1 or sampler["interpolation"] == "STEP":
            return values[max(key, 0)]
        (start, end), share = (
            values[key : key + 2],
            (time - times[key]) / np.diff(times[key : key + 2])[0],
        )
        return (
            quaternion_slerp(start, end, share)
            if len(start) == 4
            else start + (end - start) * share
        )

    def _array(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        data = self._binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]
        return np.frombuffer(data, TYPES[accessor["componentType"]]).reshape(accessor["count"], -1)
