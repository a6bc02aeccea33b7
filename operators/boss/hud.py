"""What is drawn over a fight: health bars, hearts, weapons, the warning and the outcome."""

from collections.abc import Sequence
from math import pi
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.boss import duel as rules
from ...geometry.carve.falling import UP
from ...geometry.core.arrays import Floats
from ...scene.boss import Fight
from ...shaders import overlay
from ...shaders.overlay import GOLD, RED, WHITE, Color, Shape, with_alpha
from ..common.hints import Hint, in_words
from ..common.viewport import free_box

INK: Color = (0.1, 0.13, 0.18, 0.82)
SLOT: Color = (0.3, 0.35, 0.42, 0.9)
TEAL: Color = (0.33, 0.8, 0.75, 1.0)
CORAL: Color = (0.93, 0.35, 0.37, 1.0)
DIM: Color = (0.66, 0.7, 0.76, 1.0)
# In interface pixels.
WIDTH, MARGIN, PART_ROW, WEAPON_WIDTH = 480, 14, 30, 84
HEARTS_WIDTH, WEAPON_BOTTOM, WEAPON_HEIGHT = 28 * rules.HEARTS + MARGIN, 36, 28
WEAPON_LETTERS = 10.5  # that fit a button at their usual size
LETTER_WIDTH = 8.2  # of the advice, on average
PARTS_ACROSS, MOST_PARTS = 6, 18
LOW = 0.35  # health

_TURNS = np.linspace(0, 2 * pi, 49)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_HEART = np.column_stack(
    [np.sin(_TURNS) ** 3, np.cos(np.outer(_TURNS, (1, 2, 3, 4))) @ (0.81, -0.31, -0.13, -0.06)]
)


class Canvas:
    """Draws in interface pixels from a point of the region, with all text over all shapes."""

    def __init__(self, x: float, y: float) -> None:
        self._origin, self._scale = np.array([x, y]), overlay.ui_scale()
        self._shapes: list[Shape] = []
        self._texts: list[tuple[str, Floats, Color, float]] = []

    def fill(self, outline: Floats, color: Color) -> None:
        self._shapes.append(_fan(self._origin + outline * self._scale, color))

    def line(self, path: Floats, color: Color, width: float) -> None:
        self._shapes.append(overlay.polyline(self._origin + path * self._scale, color, width))

    def box(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        """Draw a rounded box, from its bottom left corner."""
        half = np.array([width, height]) / 2
        radius, arcs = min(8.0, *half), _CIRCLE[[k + n for k in (0, 12, 24, 36) for n in _ARC]]
        self.fill((x, y) + half + _QUADRANTS * (half - radius) + arcs * radius, color)

    def bar(
        self, x: float, y: float, width: float, height: float, *shares: tuple[float, Color]
    ) -> None:
        for share, color in ((1.0, SLOT), *shares):
            if share > 0:
                self.box(x, y, width * share, height, color)

    def text(self, words: str, x: float, y: float, color: Color = WHITE, size: float = 12) -> None:
        self._texts.append((words, self._origin + np.array([x, y]) * self._scale, color, size))

    def show(self) -> None:
        overlay.draw(self._shapes)
        for words, pixel, color, size in self._texts:
            overlay.text(words, pixel, color, size, centered=True)


_ARC = (0, 3, 6, 9, 12)
_QUADRANTS = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], len(_ARC), axis=0)


def _fan(outline: Floats, color: Color) -> Shape:
    middles = np.broadcast_to(outline.mean(axis=0), outline.shape)
    return overlay.faces(np.stack([middles, outline, np.roll(outline, -1, axis=0)], axis=1), color)


def free_space(context: bpy.types.Context) -> tuple[float, float, float]:
    """The middle, bottom and top of what the toolbar, sidebar and headers leave of the region."""
    left, right, bottom, top = free_box(context)
    return (left + right) / 2, bottom, top


def draw_boss(context: bpy.types.Context, fight: Fight, trailing_health: float) -> None:
    middle, _, top = free_space(context)
    boss, canvas = fight.boss, Canvas(middle, top)
    parts = list(boss.settings.parts) if len(boss.settings.parts) > 1 else []
    largest = sorted(parts, key=lambda part: -part.share)[:MOST_PARTS]
    parts = [part for part in parts if part in largest]
    height = 56 + PART_ROW * -(-len(parts) // PARTS_ACROSS)
    canvas.box(-WIDTH / 2 - MARGIN, -height - 6, WIDTH + 2 * MARGIN, height, INK)
    canvas.text(f"{boss.object.name}  ·  {boss.state}", 0, -27, size=15)
    health = boss.settings.health
    canvas.bar(-WIDTH / 2, -50, WIDTH, 14, (trailing_health, WHITE), (health, _tint(health)))
    step = (WIDTH + 8) / max(min(len(parts), PARTS_ACROSS), 1)
    for index, part in enumerate(parts):
        row, column = divmod(index, PARTS_ACROSS)
        x, y = column * step - WIDTH / 2, -66 - row * PART_ROW
        is_threat = part.name == fight.threat
        color = DIM if part.is_lost else GOLD if is_threat else _tint(part.health)
        canvas.bar(x, y, step - 8, 7, (part.health, color))
        label = f"{part.name[:12]} ✕" if part.is_lost else part.name[:14]
        label_color = color if is_threat or part.is_lost else WHITE
        canvas.text(label, x + step / 2 - 4, y - 14, label_color, 11)
    if advice := _advice(fight):
        width = len(advice) * LETTER_WIDTH + 2 * MARGIN
        canvas.box(-width / 2, -height - 42, width, 31, INK)
        canvas.text(advice, 0, -height - 32, GOLD, 17)
    canvas.show()


def _tint(health: float) -> Color:
    return TEAL if health > LOW else CORAL


def _advice(fight: Fight) -> str:
    if fight.outcome:
        return ""
    if fight.threat is not None:
        return f"Leave the ring, or hit {f'its {fight.threat}' if fight.threat else 'it hard'}!"
    if fight.duel.phase == "stagger":
        return "Interrupted!"
    return "" if fight.boss.settings.hits else "Click it to strike, or drag across it to slash"


def draw_mason(
    context: bpy.types.Context, fight: Fight, weapons: list[Hint], held: int, hints: Sequence[Hint]
) -> None:
    middle, bottom, _ = free_space(context)
    canvas, width = Canvas(middle, bottom), HEARTS_WIDTH + WEAPON_WIDTH * len(weapons)
    left = -width / 2
    canvas.box(left - MARGIN, 10, width + MARGIN + 4, 62, INK)
    for heart in range(rules.HEARTS):
        color = CORAL if heart < fight.duel.hearts else SLOT
        canvas.fill(_HEART * 11 + (left + 13 + 28 * heart, 51), color)
    for index, weapon in enumerate(weapons):
        x = left + HEARTS_WIDTH + index * WEAPON_WIDTH
        color = CORAL if index == held else SLOT
        canvas.box(x, WEAPON_BOTTOM, WEAPON_WIDTH - 6, WEAPON_HEIGHT, color)
        label = f"{weapon.words}  {weapon.text}"
        size = min(12, 12 * WEAPON_LETTERS / len(label))
        canvas.text(label, x + WEAPON_WIDTH / 2 - 3, 45, size=size)
    canvas.text(in_words(hints), -5, 18, DIM, 11)
    canvas.show()


def weapon_at(context: bpy.types.Context, mouse: Vector, count: int) -> int | None:
    """Which of the weapons' buttons is under the mouse."""
    x, y = (np.array(mouse) - free_space(context)[:2]) / overlay.ui_scale()
    index = int((x + (WEAPON_WIDTH * count - HEARTS_WIDTH) / 2) // WEAPON_WIDTH)
    return index if 0 <= index < count and 0 <= y - WEAPON_BOTTOM < WEAPON_HEIGHT else None


def draw_outcome(context: bpy.types.Context, fight: Fight, hints: Sequence[Hint]) -> None:
    middle, bottom, top = free_space(context)
    canvas, is_won = Canvas(middle, bottom + 0.68 * (top - bottom)), fight.outcome == "won"
    canvas.box(-190, -42, 380, 92, INK)
    words, color = ("Reduced to rubble!", GOLD) if is_won else ("Flattened!", CORAL)
    canvas.text(words, 0, 6, color, 30)
    canvas.text(in_words(hints), 0, -24, WHITE, 13)
    canvas.show()


def draw_cursor(mouse: Any, start: Any, charge: float) -> None:
    """A ring that closes as the next blow regains its strength, and the line of a slash."""
    canvas = Canvas(*mouse)
    if start is not None:
        stroke = np.array([(start - mouse) / overlay.ui_scale(), (0, 0)])
        canvas.line(stroke, INK, 6)
        canvas.line(stroke, WHITE, 3)
    ring = _CIRCLE[:, ::-1] * 17
    canvas.line(ring, with_alpha(INK, 0.55), 6)
    canvas.line(ring[: 2 + int(charge * (len(ring) - 2))], GOLD if charge == 1 else WHITE, 3)
    canvas.show()


def draw_ground(fight: Fight) -> None:
    """The ring where a blow will land, which fills as it nears, and one that marks the mason."""
    duel = fight.duel
    _ring(duel.mason.place, 0.36 * duel.mason.size, with_alpha(TEAL, 0.9), duel.world.height)
    if duel.phase == "warn":
        _ring(duel.target, rules.BLAST * duel.world.height, RED, duel.world.height, duel.progress)


def _ring(place: Vector, radius: float, color: Color, height: float, filled: float = 0.0) -> None:
    matrix, rim = Matrix.Translation(place + UP * 0.012 * height), _CIRCLE * radius
    discs = [_fan(rim, with_alpha(color, 0.2)), _fan(rim * filled, with_alpha(color, 0.5))]
    overlay.draw([overlay.polyline(rim, with_alpha(color, 0.3), 1.5)], matrix)
    overlay.draw([*discs, overlay.polyline(rim, color, 3.0)], matrix, on_top=False)
