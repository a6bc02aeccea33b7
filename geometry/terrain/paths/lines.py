"""Lines, which are loops unless `closed` is false: smoothing them, and spacing their points."""

import numpy as np

from ...core.arrays import Bools, Floats, Ints, lengths, normalized

_SPLINE_POINTS = 4000  # to aim for in a whole line
_EVEN_ENOUGH = 0.01
_MOST_ROUNDINGS, _MOST_NUDGES = 30, 3000


def with_return(values: np.ndarray, *, closed: bool = True) -> np.ndarray:
    """The values at a line's points, and at the end of a loop its first one again."""
    return np.concatenate([values, values[:1]]) if closed else values


def steps_of(line: Floats, *, closed: bool = True) -> Floats:
    """The distance from each point to the next. An open line's last point has none."""
    return lengths(np.diff(with_return(line, closed=closed), axis=0))


def tangents_of(line: Floats, *, closed: bool = True) -> Floats:
    """The (n, 2) heading at each point."""
    padded = np.pad(line[:, :2], ((1, 1), (0, 0)), "wrap" if closed else "edge")
    return normalized(padded[2:] - padded[:-2])


def lefts_of(line: Floats, *, closed: bool = True) -> Floats:
    """The (n, 2) direction to the left at each point."""
    return tangents_of(line, closed=closed)[:, ::-1] * (-1, 1)


def catmull_rom(corners: Floats, *, closed: bool = True) -> Floats:
    """The centripetal spline through (n, 2) points, no two neighbors of which are one."""
    if closed:
        padded = np.pad(corners, ((1, 2), (0, 0)), "wrap")
    else:
        padded = np.pad(corners, ((1, 1), (0, 0)), "reflect", reflect_type="odd")
    before, start, end, after = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]
    spans = np.sqrt(steps_of(padded, closed=False))[:, None]
    span = spans[1:-1]

    def velocity(a: Floats, b: Floats, c: Floats, first: Floats, second: Floats) -> Floats:
        return span * ((b - a) / first - (c - a) / (first + second) + (c - b) / second)

    leaving = velocity(before, start, end, spans[:-2], span)
    arriving = velocity(start, end, after, span, spans[2:])
    t = np.linspace(0, 1, max(_SPLINE_POINTS // len(corners), 2), endpoint=False)
    hermite = [(1 + 2 * t) * (1 - t) ** 2, t * (1 - t) ** 2, t * t * (3 - 2 * t), t * t * (t - 1)]
    line = np.einsum("kt,knd->ntd", hermite, [start, leaving, end, arriving]).reshape(-1, 2)
    return line if closed else np.vstack([line, corners[-1]])


def resampled(line: Floats, count: int, *, closed: bool = True) -> Floats:
    """Points at equal distances along a line."""
    distances = np.append(0, np.cumsum(steps_of(line, closed=closed)))
    wanted = np.linspace(0, distances[-1], count, endpoint=not closed)
    columns = with_return(line, closed=closed).T
    return np.column_stack([np.interp(wanted, distances, column) for column in columns])


def evened(line: Floats, count: int, *, closed: bool = True) -> Floats:
    """Points at equal distances from each other, which cuts a little off any sharp corner."""
    for _ in range(_MOST_ROUNDINGS):
        line = resampled(line, count, closed=closed)
        steps = steps_of(line, closed=closed)
        uneven = np.pad(np.abs(steps / steps.mean() - 1) > _EVEN_ENOUGH, (0, count - len(steps)))
        if not uneven.any():
            break
        ends = uneven | np.roll(uneven, 1)
        line[ends] = blurred(line, 0.7, closed=closed)[ends]
    return _relaxed(line, closed)


def _relaxed(line: Floats, closed: bool) -> Floats:
    """Even out what no rounding can: the short step where a line turns straight back."""
    for _ in range(_MOST_NUDGES):
        steps = steps_of(line, closed=closed)
        excess = np.pad(steps - steps.mean(), (0, len(line) - len(steps)))
        if np.abs(excess).max() <= 2 * _EVEN_ENOUGH * steps.mean():
            break
        pulls = 0.45 * excess[:, None] * normalized((np.roll(line, -1, axis=0) - line)[:, :2])
        free = slice(None) if closed else slice(1, -1)
        line[free, :2] += (pulls - np.roll(pulls, 1, axis=0))[free]
    return line


def blurred(values: Floats, reach: float, *, closed: bool = True) -> Floats:
    """A Gaussian blur along a line, `reach` points wide. An open line's ends keep their values."""
    if not closed:
        chord = np.linspace(values[0], values[-1], len(values))
        bends = values - chord
        return chord + blurred(np.concatenate([bends, -bends[-2:0:-1]]), reach)[: len(values)]
    waves = 2 * np.pi * np.fft.rfftfreq(len(values))
    damping = np.exp(reach * reach * (np.cos(waves) - 1))
    return np.fft.irfft(np.fft.rfft(values.T) * damping, len(values)).T


def widened(flags: Bools, reach: int, *, closed: bool = True) -> Bools:
    """A line's flags, also set within `reach` places of one that is."""
    reach = min(reach, len(flags))
    padded = np.pad(flags, reach, "wrap") if closed else np.pad(flags, reach)
    counts = np.cumsum(np.append(0, padded))
    return counts[2 * reach + 1 :] > counts[: len(flags)]


def runs_where(flags: Bools, *, closed: bool = True) -> list[Ints]:
    """The indices of each run of a line's flagged points, in order."""
    order = np.roll(np.arange(len(flags)), -int(flags.argmin()) * closed)
    runs = np.split(order, np.flatnonzero(np.diff(flags[order])) + 1)
    return [run for run in runs if flags[run[0]]]
