"""Compiling and running the GLSL files, in the way that OpenGL, Vulkan and Metal all accept."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..geometry.core.arrays import Floats

FOLDER = Path(__file__).with_name("glsl")

# Their type stubs are too far from the truth to help.
gpu_types: Any = gpu.types
gpu_state: Any = gpu.state


class Program:
    """A vertex and a fragment shader, from the GLSL files of these names.

    They read one texture and each of `values`, as a vec4 of the block `given`, and write `result`.
    The public numbers and colors of the `constants` modules are defined for them.
    """

    def __init__(
        self,
        vertex: str,
        fragment: str,
        values: Sequence[str],
        *,
        inputs: Mapping[str, str],
        passed: Mapping[str, str],
        sampler: tuple[str, str] = ("FLOAT_2D", "source"),
        constants: Sequence[ModuleType] = (),
        library: str | None = None,
    ) -> None:
        self._values, self._sampler = values, sampler[1]
        info = shader_info(f"{vertex}.vert", f"{fragment}.frag", passed, library)
        for slot, (name, kind) in enumerate(inputs.items()):
            info.vertex_in(slot, kind, name)
        info.sampler(0, *sampler)
        if values:
            info.typedef_source(f"struct Given {{ {' '.join(f'vec4 {v};' for v in values)} }};")
            info.uniform_buf(0, "Given", "given")
        for name, value in _defines(constants).items():
            info.define(name, value)
        self._shader = gpu.shader.create_from_info(info)

    def batch(self, inputs: Any, triangles: Any = None) -> Any:
        return batch_for_shader(self._shader, "TRIS", inputs, indices=triangles)

    def run(self, batches: Iterable[Any], texture: Any, **values: Any) -> None:
        self._shader.bind()
        self._shader.uniform_sampler(self._sampler, texture)
        if self._values:
            rows = [np.resize(np.asarray(values[name], np.float32), 4) for name in self._values]
            block = gpu_types.GPUUniformBuf(np.concatenate(rows).tobytes())
            self._shader.uniform_block("given", block)
        for batch in batches:
            batch.draw(self._shader)


class ScreenProgram(Program):
    """A fragment shader over a whole target. It reads its place there as `uv`."""

    def __init__(self, name: str, values: Sequence[str], **options: Any) -> None:
        options |= {"inputs": {"place": "VEC2"}, "passed": {"uv": "VEC2"}}
        super().__init__("screen", name, values, **options)
        self._triangle = self.batch({"place": [(0, 0), (2, 0), (0, 2)]})

    def draw(self, texture: Any, **values: Any) -> None:
        self.run([self._triangle], texture, **values)


def shader_info(
    vertex: str, fragment: str, passed: Mapping[str, str], library: str | None = None
) -> Any:
    """The start of a shader: its files, and the types of what one stage passes to the other."""
    info = gpu_types.GPUShaderCreateInfo()
    interface = gpu_types.GPUStageInterfaceInfo("stonewright_passed")
    for name, kind in passed.items():
        interface.smooth(kind, name)
    info.vertex_out(interface)
    info.fragment_out(0, "VEC4", "result")
    info.vertex_source(_source(vertex))
    info.fragment_source((_source(library) if library else "") + _source(fragment))
    return info


class RenderTarget:
    """An offscreen buffer. Making a GPUOffScreen would unbind the viewport for its redraw."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.width, self.height = size
        self.texture_color = gpu_types.GPUTexture(size, format="RGBA16F")
        self._depth = gpu_types.GPUTexture(size, format="DEPTH_COMPONENT32F")
        self.texture_color.clear(format="FLOAT", value=(0, 0, 0, 0))

    def bind(self) -> Any:
        # Made anew, since a frame buffer belongs to the one window that it was made in.
        frame = gpu_types.GPUFrameBuffer(color_slots=self.texture_color, depth_slot=self._depth)
        return frame.bind()


def read_target(target: RenderTarget) -> Floats:
    """(rows from the bottom, columns, 4) pixels. It waits for the GPU to finish."""
    with target.bind():
        frame = gpu_state.active_framebuffer_get()
        pixels = frame.read_color(0, 0, target.width, target.height, 4, 0, "FLOAT")
    pixels.dimensions = target.width * target.height * 4  # Blender 4.5 reverses the strides
    return np.array(pixels, np.float32).reshape(target.height, target.width, 4)


@contextmanager
def drawing(*, blend: str = "NONE", depth: str = "NONE", write: bool = False) -> Iterator[None]:
    """Set the blending and the depth test for a while."""
    before = gpu_state.blend_get(), gpu_state.depth_test_get(), gpu_state.depth_mask_get()
    setters = gpu_state.blend_set, gpu_state.depth_test_set, gpu_state.depth_mask_set
    for setter, value in zip(setters, (blend, depth, write), strict=True):
        setter(value)
    try:
        yield
    finally:
        for setter, value in zip(setters, before, strict=True):
            setter(value)


def _source(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _defines(modules: Sequence[ModuleType]) -> dict[str, str]:
    defines = {}
    for name, value in (item for module in modules for item in vars(module).items()):
        if name.isupper() and not name.startswith("_"):
            if isinstance(value, int | float):
                defines[name] = f"({float(value)!r})"
            elif isinstance(value, tuple):
                defines[name] = f"vec{len(value)}{value!r}"
    return defines
