"""The dog's bark as a packed sound, along the timeline or through the speakers."""

import wave
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import ceil
from pathlib import Path
from typing import Any

import aud
import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps
from ...geometry.ride.bark import RATE, SECONDS, bark_samples
from ..common.ownership import delete_temporary, deleted_on_failure
from ..common.paths import scratch_folder

MAX_STRIPS = 2000  # over four hours of barking

_MARK = "stonewright_bark"  # the custom property by which the sound is found again
_PLACE = "stonewright_place"  # on a strip: its channel and name, which a user's copy changes


def new_bark_strips(scene: Any, frames: int) -> Steps[list[Any]]:
    """Strips of the one packed sound from frame 1 on, for `replace_bark_strips`."""
    strips = (scene.sequence_editor or scene.sequence_editor_create()).strips
    channel = _free_channel(strips)
    period = ceil(SECONDS * scene.render.fps / scene.render.fps_base)
    starts = range(1, frames + 1, period)[:MAX_STRIPS]
    packed = next((sound for sound in bpy.data.sounds if _is_bark(sound)), None)
    made, spare = [], []
    with deleted_on_failure(), _bark_file() as path, ExitStack() as undo:
        for start in starts:
            # Blender makes a strip only from a file, and gives each a new sound.
            made.append(strip := strips.new_sound("Bark", str(path), channel, start))
            undo.callback(strips.remove, strip)
            if packed is None:
                packed = strip.sound
                packed.pack()
                packed.name, packed.filepath, packed[_MARK] = "Bark", f"//{path.name}", True
            else:
                spare.append(strip.sound)
                strip.sound = packed
            yield len(made) / len(starts)
        undo.pop_all()
    delete_temporary(*spare)
    return made


def replace_bark_strips(scene: Any, new: list[Any]) -> None:
    """Remove the old barks, apart from those that the user has copied or given another channel."""
    strips: Any = scene.sequence_editor.strips if scene.sequence_editor else ()
    names = {strip.name for strip in new}
    for strip in [strip for strip in strips if strip.type == "SOUND" and _is_bark(strip.sound)]:
        # An older release noted no place.
        if strip.name not in names and strip.get(_PLACE) in (None, _place(strip)):
            strips.remove(strip)
    channel = _free_channel(strip for strip in strips if strip.name not in names)
    for strip in new:
        strip.channel = channel
        strip[_PLACE] = _place(strip)


class BarkPlayer:
    """A player that barks while it is on. With no sound device it is silent."""

    _device: Any = None
    _playing: Any = None

    def switch(self, on: bool) -> None:
        with suppress(aud.error):  # type: ignore[arg-type]
            if self._playing:
                self._playing.stop()
                self._playing = None
            if on and bpy.context.preferences.system.audio_device != "None":
                self._device = self._device or aud.Device()
                samples = bark_samples().astype(np.float32)[:, None]
                self._playing = self._device.play(aud.Sound.buffer(samples, RATE).loop(-1))


def _free_channel(strips: Iterable[Any]) -> int:
    return 1 + max((strip.channel for strip in strips), default=0)


def _place(strip: Any) -> str:
    return f"{strip.channel} {strip.name}"


def _is_bark(sound: bpy.types.Sound | None) -> bool:
    return bool(sound and sound.get(_MARK) and sound.packed_file)


@contextmanager
def _bark_file() -> Iterator[Path]:
    try:
        with scratch_folder(Path(bpy.app.tempdir)) as folder:
            path = folder / "bark.wav"
            with path.open("wb") as file, wave.open(file, "wb") as sound:
                sound.setparams((1, 2, RATE, 0, "NONE", ""))  # one channel of 16 bits
                sound.writeframes((bark_samples() * 32767).astype(np.int16).tobytes())
            yield path
    except OSError as fault:
        raise StonewrightError(
            f'The bark cannot be written in "{bpy.app.tempdir}": {fault.strerror}. Choose another '
            "folder for Temporary Files in Preferences > File Paths."
        ) from None
