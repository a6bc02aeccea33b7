"""What strokes do to the ground's heights and to its paint.

A stroke weighs each vertex by the most that any of its segments does. So it does not pile up where
its points are dense, and it comes out the same whole or a segment at a time.
"""

import numpy as np

from ..core.arrays import Floats, lengths, smoothstep
from .heightfield import Heightfield
from .strokes import LandBrush, LandStroke, Window

# Shares of the radius.
_CORE = 0.1  # within which a brush that raises or lowers has its whole effect
_LEVEL_CORE = 0.5  # likewise the other brushes, which are to leave an even surface
_PAINT_EDGE = 0.3
_BLUR = 0.2
_RISER = 0.3  # the share of a terrace that climbs to the next


def weigh(stroke: LandStroke, ground: Heightfield, window: Window) -> Floats:
    """A stroke's weight, in 0..1, at the vertices of a window that holds its own."""
    weights = np.zeros(ground.heights[window].shape, np.float32)
    radius, quad = stroke.radius, float(lengths(ground.cell))
    is_paint = stroke.brush.kind == "paint"
    core = radius * (_CORE if stroke.brush in (LandBrush.RAISE, LandBrush.LOWER) else _LEVEL_CORE)
    edge = min(max(_PAINT_EDGE * radius, 1.5 * quad), radius)  # A sharper one would show the quads.
    for segment in stroke.segments():
        rows, columns = own = segment.window(ground)
        distances, pressures = segment.measure(ground.xs[columns], ground.ys[rows, None])
        if is_paint:
            shares = ((pressures * radius - distances) / edge).clip(0, 1)
        else:
            shares = smoothstep(distances, radius, core)
            shares[distances < min(quad, radius)] = 1  # every corner of the quads under the line
            shares *= pressures
        part = weights[within(own, window)]
        np.maximum(part, shares, out=part)
    return weights


def sculpted(stroke: LandStroke, ground: Heightfield, window: Window, weights: Floats) -> Floats:
    """The heights in a window after a stroke that has these weights there."""
    heights, amount = ground.heights[window], stroke.amount
    change: Floats | float
    if stroke.brush is LandBrush.SMOOTH:
        change = amount * (_blurred(ground, window, _BLUR * stroke.radius) - heights)
    elif stroke.brush is LandBrush.FLATTEN:
        change = amount * (float(ground.height_at(stroke.points[0, :2])) - heights)
    elif stroke.brush is LandBrush.TERRACE:
        steps, rest = np.divmod(heights.astype(float) / amount, 1)
        # A riser that is narrower than two quads would be jagged.
        around = grown(window, 1, ground.heights.shape)
        climbs = np.hypot(*np.gradient(ground.heights[around]))[within(window, around)]
        riser = (2 * climbs / amount).clip(_RISER, 1)
        change = (steps + smoothstep((rest - 0.5) / riser, -0.5, 0.5)) * amount - heights
    else:
        change = amount if stroke.brush is LandBrush.RAISE else -amount
    return (heights + weights * change).astype(np.float32)


def painted(stroke: LandStroke, paint: Floats, weights: Floats, under: Floats | float) -> Floats:
    """Some (..., 5) paint after a stroke that has these weights. Erasing leaves what is `under`."""
    shares = weights.repeat(paint.shape[-1]).reshape(paint.shape)  # quicker than broadcasting
    left = paint * (1 - shares)
    if stroke.brush is LandBrush.ERASE_PAINT:
        return left + shares * under
    left[..., int(stroke.amount)] += weights
    return left


def apply(stroke: LandStroke, ground: Heightfield, values: Floats) -> None:
    """Change an array over the ground's vertices in place: its heights, or its paint."""
    window = stroke.window(ground)
    if not (weights := weigh(stroke, ground, window)).size:
        return
    if stroke.brush.kind == "paint":
        values[window] = painted(stroke, values[window], weights, 0.0)
    else:
        values[window] = sculpted(stroke, Heightfield(values, ground.extent), window, weights)


def grown(window: Window, by: int, shape: tuple[int, ...]) -> Window:
    """A window with more vertices on each side, as far as there are any."""
    rows, columns = (
        slice(max(span.start - by, 0), min(span.stop + by, count))
        for span, count in zip(window, shape, strict=False)
    )
    return rows, columns


def within(inner: Window, outer: Window) -> Window:
    """Where a window lies in the array of a larger one."""
    rows, columns = (
        slice(span.start - base.start, span.stop - base.start)
        for span, base in zip(inner, outer, strict=True)
    )
    return rows, columns


def _blurred(ground: Heightfield, window: Window, reach: float) -> Floats:
    """The heights in a window, each averaged twice over a square. An even slope stays."""
    shape = ground.heights.shape
    half = int(np.clip(round(reach / ground.cell.max()), 1, max(shape) // 4 + 1))
    around = grown(window, 2 * half, shape)
    lacking = [
        (2 * half - (span.start - wide.start), 2 * half - (wide.stop - span.stop))
        for span, wide in zip(window, around, strict=True)
    ]
    values = np.pad(ground.heights[around].astype(float), lacking, "reflect", reflect_type="odd")
    width = 2 * half + 1
    for _ in range(4):  # along each axis in turn
        sums = np.cumsum(np.vstack([np.zeros_like(values[:1]), values]), axis=0)
        values = (sums[width:] - sums[:-width]).T / width
    return values
