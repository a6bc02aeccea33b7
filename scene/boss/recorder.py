"""Lands blows, lets time pass, changes states, and records all of it for the bake."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from math import ceil
from random import Random
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.boss import particles
from ...geometry.carve.falling import UP
from ...geometry.core.errors import StonewrightError
from ..carve import Cut
from ..carve.checks import check_target
from ..carve.sessions import check_closed
from ..common import ownership
from ..store.boss import BossSettings
from . import debris, health, playback, resetting, state_machine, user_edits
from .blows import Blow
from .posed_cut import carve_boss
from .rig import animated_object, at_frame, check_rig, frame_rate, is_animated
from .stages import compact

MAX_RECORDED_FACES = 30_000_000
MAX_STAGES = 2_000
MAX_FRAMES = 30_000
# In boss heights a second, and in radians a second.
KNOCK, SCATTER, TOSS, TUMBLE = 0.25, 0.42, 0.45, 3.0
SEVERING = 0.16  # the burst where a piece comes off, of the piece's size
LARGE = 0.3  # a piece's shortest side, in boss heights
MAX_CHIP, MAX_DUST = 0.14, 0.13  # boss heights


class FightRecorder:
    """A boss's record, opened once the boss is checked. A live fight poses it and moves debris."""

    def __init__(self, obj: Any, *, is_live: bool = False, records: bool = False) -> None:
        check_target(obj)
        check_closed(obj)
        check_rig(obj)
        self._obj, self._is_live = obj, is_live
        self._machine = state_machine.checked(self._settings)
        self._records = is_live or records or bool(self._settings.stages)
        self._changes: list[tuple[str, str]] = []
        self._fps = frame_rate()
        self.touched: set[str] = set()  # the parts that the last blow cut

    @property
    def _settings(self) -> BossSettings:
        return BossSettings.of(self._obj)

    @property
    def frame(self) -> int:
        return ceil(self._settings.clock - 1e-3)

    @property
    def is_over(self) -> bool:
        return self._settings.present_state.is_final or not self._obj.data.polygons

    def check_frame(self, frame: float) -> None:
        stages = self._settings.stages
        if stages and frame < stages[-1].until:
            raise StonewrightError(
                f"Frame {frame} comes before the last recorded hit, at frame {stages[-1].until}. "
                "Give hits in the order of their frames, or reset the boss."
            )
        if abs(frame - bpy.context.scene.frame_start) > MAX_FRAMES:
            raise StonewrightError(
                f"Frame {frame:.0f} is too far away. "
                f"A fight lasts at most {MAX_FRAMES} frames from the scene's first."
            )

    def wait(self, until: float) -> list[Any]:
        """Let time pass up to a frame. Returns the rubble, if that was the end of the boss."""
        settings, rubble = self._settings, self._follow_transitions()
        while settings.clock < until:
            state, entry = settings.present_state.name, settings.clock_on_entry
            timeout = self._machine.next_timeout(state, (settings.clock - entry) / self._fps)
            due = until if timeout is None else ceil(entry + timeout * self._fps - 1e-3)
            settings.clock = min(until, max(due, self.frame + 1))
            rubble += self._follow_transitions()
            if due >= until:
                break
        return rubble

    def strike(self, blow: Blow, frame: int | None = None) -> Cut:
        obj, settings = self._obj, self._settings
        if self.is_over:
            return Cut()
        is_full = len(settings.stages) >= MAX_STAGES or settings.recorded_faces > MAX_RECORDED_FACES
        if self._records and is_full:
            raise StonewrightError(
                f"The recording is full: it holds hits in {MAX_STAGES:,} frames, and "
                f"{MAX_RECORDED_FACES:,} faces over all hits. Bake it, or reset the boss."
            )
        frame = self.frame if frame is None else frame
        with self._changing(frame):
            cut, self.touched = carve_boss(obj, blow.brush, blow.placement)
            if cut.changed:
                settings.hits += 1
                point, direction = Vector(blow.point.tolist()), Vector(blow.direction.tolist())
                size = float(np.cbrt(cut.removed_volume))
                if cut.pieces:
                    debris.keep_pieces(obj, cut.pieces)
                    self._throw(cut.pieces, frame, direction)
                    size = max(size, SEVERING * cut.pieces[0].dimensions.length)
                self._burst(frame, point, -direction, size)
        if cut.changed:
            severed = {piece.session_uid: piece for piece in cut.pieces}
            if rubble := self._follow_transitions(cut.pieces):
                # The smallest pieces may have been deleted to make room for the rubble.
                kept = {piece.session_uid for piece in debris.debris_of(obj).objects}
                left = [piece for uid, piece in severed.items() if uid in kept]
                cut.pieces = list(dict.fromkeys(left + rubble))
        return cut

    def raise_dust(self, point: Vector, size: float) -> None:
        self._record(self.frame, Matrix.Translation(point), velocity=UP, dust_size=size)

    def notify(self) -> None:
        """Tell the listeners of the changes of state so far, now that the boss is in order."""
        changes, self._changes = self._changes, []
        state_machine.notify(self._obj, changes)

    def _follow_transitions(self, severed: Sequence[Any] = ()) -> list[Any]:
        obj, settings = self._obj, self._settings
        state, following = settings.present_state, self._machine.following
        while name := following(state.name, state_machine.status_of(settings, self._fps)):
            self._changes.append((state.name, name))
            state = settings.states[name]
            settings.state, settings.hits_on_entry = name, settings.hits
            settings.clock_on_entry = settings.clock
            if state.action and not self._is_live:
                resetting.save_original(obj)
                now = self.frame if self._records else bpy.context.scene.frame_current
                playback.loop(animated_object(obj), state.action, now)
        return self._crumble(severed) if state.is_final and obj.data.polygons else []

    def _crumble(self, severed: Sequence[Any]) -> list[Any]:
        """A large piece that the last blow has severed breaks too, in place of falling whole."""
        obj, frame = self._obj, self.frame
        events, height = self._settings.events, health.feet_and_height(obj)[1]
        large = [piece for piece in severed if sorted(piece.dimensions)[0] > LARGE * height]
        with self._changing(frame):
            for index in reversed(range(len(events))):
                if any(events[index].mesh == piece.data for piece in large):
                    events.remove(index)
            rubble = debris.crumble(obj, large)
            health.record_loss(obj, 0.0, np.zeros(len(self._settings.parts) + 1), severs=False)
            self._throw(rubble, frame, Vector())
            for piece in rubble[::4]:
                self._burst(frame, piece.location, UP, health.cube_side(obj) / 3)
        return rubble

    @contextmanager
    def _changing(self, frame: int) -> Iterator[None]:
        """Pose the boss, and keep its mesh as it was, for Reset and the bake, if it changes."""
        obj, settings, stages = self._obj, self._settings, self._settings.stages
        resetting.put_bake_away(obj)
        user_edits.notice(obj)
        with at_frame(frame if self._records and not self._is_live and is_animated(obj) else None):
            is_new_stage = self._records and not (stages and stages[-1].until == frame)
            before = obj.data.copy() if is_new_stage or settings.whole is None else None
            hits = settings.hits
            try:
                yield
                if settings.hits > hits or not obj.data.polygons:
                    resetting.save_original(obj, before)
                    user_edits.remember(obj)
                    if is_new_stage:
                        stage = stages.add()
                        stage.until, stage.mesh = frame, before
                        settings.recorded_faces += len(before.polygons)
                        # More than one, to catch up with whole stages; few, to keep a hit quick.
                        list(islice(compact(settings), 2))
            finally:
                ownership.delete_unused(before)

    def _throw(self, pieces: list[Any], frame: int, direction: Vector) -> None:
        """Throw pieces along the blow, away from the boss, and up."""
        (feet, height), random = health.feet_and_height(self._obj), Random(self._settings.hits)
        for piece in pieces:
            away = (piece.location - feet).to_2d().normalized().to_3d() * SCATTER
            velocity = (direction * KNOCK + away * random.uniform(0.5, 1.1) + UP * TOSS) * height
            axis = UP.cross(velocity).normalized() + particles.random_direction(random) * 0.6
            spin = axis * TUMBLE
            self._record(frame, piece.matrix_basis, mesh=piece.data, velocity=velocity, spin=spin)

    def _burst(self, frame: int, point: Vector, away: Vector, size: float) -> None:
        obj = self._obj
        feet, height = health.feet_and_height(obj)
        chip, dust = min(size, MAX_CHIP * height), min(size + 0.03 * height, MAX_DUST * height)
        matrix = Matrix.Translation(point)
        self._record(frame, matrix, velocity=away, chip_size=chip, dust_size=dust)
        if not self._is_live and chip > 0:
            collection, chips = debris.debris_of(obj), []
            pool = debris.chip_pool(obj, collection)
            for throw in particles.chips(point, away, chip, height, hash(point[:])):
                chips.append(pool.take())
                chips[-1].matrix_basis = throw.landed(feet[2], height)
            ownership.record_places(collection, chips)

    def _record(self, frame: int, matrix: Matrix, **fields: Any) -> None:
        if self._records:
            event = self._settings.events.add()
            event.frame, event.matrix = frame, matrix
            for name, value in fields.items():
                setattr(event, name, value)
