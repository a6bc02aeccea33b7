"""A scene's look as a Godot scene: the sky, the sun, ambient light and haze."""

from base64 import b64encode
from math import cos, pi, sin
from pathlib import Path
from string import Template
from typing import Any

import bpy
import numpy as np

from ....geometry.core.arrays import Floats
from ....geometry.core.palette import linear, srgb
from ....geometry.look.daylight import Daylight
from ....shaders import sky
from ....shaders.haze import THICKEST
from ....shaders.masonry import NIGHT_DIMMING, SELF_LIGHT
from ...look.api import daylight_of
from ...look.cloud_bake import baked_image
from ...store.look import LookSettings

_SKY_COLORS = ("zenith", "horizon", "haze", "sheen", "deep", "ambient", "cloud", "cloud_shade")
# The shares of the sky's light that reach every surface, and one that faces up besides.
_FROM_ALL_SIDES, _FROM_ABOVE = 0.72, 0.32
_USUAL_COLOR, _USUAL_COSINE = 0.35, 0.6  # of a sunlit surface, at which the renderers agree
_WIDEST_IMAGE = 1536  # pixels, since it is written as text

_SUN_SCRIPT = """\
# The Compatibility renderer adds a light with shadows in sRGB, which would bleach every color.
@tool
extends DirectionalLight3D

@export var forward_color: Color
@export var compatibility_color: Color


func _ready() -> void:
	var is_added := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	var color := compatibility_color if is_added and shadow_enabled else forward_color
	if light_color in [forward_color, compatibility_color]:
		light_color = color
"""


def sky_scene(scene: bpy.types.Scene) -> str:
    """The text of a .tscn that needs no other file: a WorldEnvironment and its lights."""
    light, settings = daylight_of(scene), LookSettings.of(scene)
    ambient, from_above = np.outer((_FROM_ALL_SIDES, _FROM_ABOVE), light.ambient)
    ambient += SELF_LIGHT * (1 - light.night * NIGHT_DIMMING)
    world = settings.world
    found = {"clouds": baked_image(world), "image": settings.sky_image} if world else {}
    images = {name: image for name, image in found.items() if image and image.size[0]}
    strength = max(*light.sunlight, 1e-6)
    uniforms = {name: _color(getattr(light, name)) for name in _SKY_COLORS} | {
        "sun_color": _color(np.array(light.sunlight) / strength),
        "sun_strength": strength,
        "night": light.night,
        "cloud_blur": settings.cloud_softness * (0.5 - sky.CRISPEST_EDGE) + sky.CRISPEST_EDGE,
        "has_image": "image" in images,
        **{name: _link(name) for name in images},
    }
    uniforms = {f"shader_parameter/{name}": value for name, value in uniforms.items()}
    code = Template(Path(__file__).with_name("sky.gdshader").read_text("utf-8"))
    sections = [
        "[gd_scene format=4]\n",
        *(_texture(name, image) for name, image in images.items()),
        _resource("Shader", "shader", code=_string(code.substitute(vars(sky)))),
        _resource("ShaderMaterial", "material", shader=_link("shader"), **uniforms),
        _resource("Sky", "sky", sky_material=_link("material"), radiance_size=2),
        _environment(light, ambient, settings.haze_amount),
        _resource("GDScript", "script", **{"script/source": _string(_SUN_SCRIPT)}),
        _section('node name="Sky" type="WorldEnvironment"', environment=_link("environment")),
        _sun(light, ambient + from_above / 2),
        _skylight(from_above),
    ]
    return "\n".join(sections)


def _environment(light: Daylight, ambient: Floats, haze: float) -> str:
    return _resource(
        "Environment",
        "environment",
        background_mode=2,  # the sky
        sky=_link("sky"),
        ambient_light_source=2,  # a color, since the sky's blue would tint the walls
        ambient_light_color=_color(ambient),
        reflected_light_source=2,  # the sky
        tonemap_mode=0,  # linear, as Blender's Standard is
        ssao_enabled=True,
        ssao_radius=1.5,
        ssao_intensity=1.5,
        fog_enabled=haze > 0,
        fog_mode=1,  # by depth, whose curve can follow that of shaders/haze.py
        fog_light_color=_color(light.haze),
        fog_density=1.0,
        fog_sky_affect=0.0,
        fog_depth_curve=0.85,
        fog_depth_begin=0.0,
        fog_depth_end=2.2 * THICKEST / max(haze, 0.01),
    )


def _sun(light: Daylight, ambient: Floats) -> str:
    sunlight = np.array(light.sunlight) / pi  # Godot's unit makes a white surface white.
    shaded, lit = _USUAL_COLOR * ambient, _USUAL_COLOR * (ambient + sunlight * _USUAL_COSINE)
    dimmed = linear(srgb(lit) - srgb(shaded)) / (_USUAL_COLOR * _USUAL_COSINE)
    height, bearing = light.sun_height, light.sun_bearing
    towards = np.array([sin(bearing) * cos(height), sin(height), cos(bearing) * cos(height)])
    right = np.array([cos(bearing), 0, -sin(bearing)])
    basis = np.column_stack([right, np.cross(towards, right), towards])
    return _section(
        'node name="Sun" type="DirectionalLight3D" parent="."',
        transform=_call("Transform3D", [*basis.ravel(), 0, 0, 0]),
        light_color=_color(sunlight),
        shadow_enabled=True,
        shadow_bias=0.3,  # With less of these, a low sun stripes the ground.
        shadow_normal_bias=3.5,
        directional_shadow_mode=1,  # two splits, since each draws the level again
        directional_shadow_split_1=0.15,
        directional_shadow_max_distance=300.0,
        script=_link("script"),
        forward_color=_color(sunlight),
        compatibility_color=_color(dimmed),
    )


def _skylight(color: Floats) -> str:
    """A light from straight above, without which stairs in the shade would be one flat gray."""
    return _section(
        'node name="Skylight" type="DirectionalLight3D" parent="."',
        transform=_call("Transform3D", [1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0]),
        light_color=_color(color),
        light_specular=0.0,
        sky_mode=1,  # not in the sky
    )


def _texture(name: str, image: Any) -> str:
    """An image and its texture, whose first row is the image's foot."""
    pixels = np.empty((*image.size[:][::-1], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if image.is_float:
        pixels[..., :3] = srgb(np.maximum(pixels[..., :3], 0))
    step = -(-max(image.size) // _WIDEST_IMAGE)
    rows = np.rint(np.clip(pixels[::step, ::step], 0, 1) * 255).astype(np.uint8)
    data = (
        f'{{"data": PackedByteArray("{b64encode(rows.tobytes()).decode()}"), "format": "RGBA8", '
        f'"height": {len(rows)}, "mipmaps": false, "width": {rows.shape[1]}}}'
    )
    texture = _resource("ImageTexture", name, image=_link(f"{name}_pixels"))
    return f"{_resource('Image', f'{name}_pixels', data=data)}\n{texture}"


def _resource(kind: str, name: str, **values: Any) -> str:
    return _section(f'sub_resource type="{kind}" id="{name}"', **values)


def _section(heading: str, **values: Any) -> str:
    texts = {k: str(v).lower() if isinstance(v, bool) else v for k, v in values.items()}
    return "".join([f"[{heading}]\n", *(f"{name} = {text}\n" for name, text in texts.items())])


def _link(name: str) -> str:
    return f'SubResource("{name}")'


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _color(light: Any) -> str:
    """A linear color as Godot writes it, which is in sRGB."""
    return _call("Color", [*srgb(np.array(light)), 1])


def _call(kind: str, numbers: list[float]) -> str:
    return f"{kind}({', '.join(f'{each:.5f}' for each in numbers)})"
