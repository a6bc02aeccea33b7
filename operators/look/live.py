"""Drawing the look over every viewport: the switches, and what happens when a driver fails."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...scene.look import has_look
from ...scene.store.schema import Schema, field
from ...shaders import overlay
from .viewport import SkyView, WaterView

_PASS_ITEMS = [
    ("SKY", "Sky", "The finished sky"),
    ("0", "March", "The ray march, at a quarter of the viewport's width"),
    ("1", "Upsample 1", "Blurred and enlarged once"),
    ("2", "Upsample 2", "Blurred and enlarged to the viewport's size"),
]
_VIEWS: dict[str, type[SkyView | WaterView]] = {"sky": SkyView, "reflections": WaterView}

views: dict[str, SkyView | WaterView] = {}  # by their switch; each is made when it first draws
failures: dict[str, str] = {}


def _switch(name: str, label: str, description: str) -> Any:
    def restart(_settings: object, _context: object) -> None:
        views.pop(name, None)
        failures.pop(name, None)
        overlay.redraw_viewports()

    return field(label, description, default=True, update=restart)


class LookViewSettings(Schema):
    """What the viewport draws. It is not saved with the file."""

    STORED_AS = bpy.types.WindowManager, "stonewright_look_view"

    sky: bool = _switch("sky", "Sky and Clouds", "Draw the sky and live clouds in Solid mode")
    reflections: bool = _switch("reflections", "Reflections", "Mirror towns in Solid mode's water")
    cloud_pass: str = field(
        "Cloud Pass",
        "Show one step in the making of the live clouds",
        items=_PASS_ITEMS,
        update=lambda _settings, _context: overlay.redraw_viewports(),
    )


def _draw(context: bpy.types.Context) -> None:
    if not has_look(context.scene):
        return
    switches = LookViewSettings.of(context.window_manager)
    for name, make in _VIEWS.items():
        if getattr(switches, name) and name not in failures:
            try:
                if name not in views:
                    views[name] = make()
                views[name].draw(context, switches.cloud_pass)
            except Exception as error:  # drivers fail in their own ways, and on every redraw
                views.pop(name, None)
                failures[name] = (
                    f"The viewport's {name} could not be drawn ({error}). Renders are not affected."
                )
                print(f"Stonewright: {failures[name]}")


def register(undo: ExitStack) -> None:
    sky = overlay.Overlay(_draw)
    sky.send_to_back()
    for release in (sky.remove, views.clear, failures.clear):
        undo.callback(release)
