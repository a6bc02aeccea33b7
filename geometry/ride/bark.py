"""A dog's bark, synthesised: a rough voice whose pitch leaps and falls, through an opening jaw."""

import numpy as np

from ..core.arrays import Floats

RATE = 22_050  # samples in a second
SECONDS = 8

# When each bark starts, its pitch in hertz at the top, and how long it lasts.
_BARKS = (
    (0.10, 470, 0.20),
    (0.44, 440, 0.24),
    (1.70, 500, 0.18),
    (1.98, 480, 0.18),
    (2.30, 420, 0.26),
    (3.90, 455, 0.24),
    (5.10, 490, 0.19),
    (5.42, 445, 0.25),
    (6.70, 430, 0.27),
)
# The throat's resonances in hertz with the jaw shut and open, their widths, and their strengths.
_FORMANTS = ((380, 820, 170, 1.0), (850, 1500, 240, 0.6), (2200, 2600, 380, 0.2))
_OVERTONES = 18
_ECHO = (0.19, 0.1)  # delay and loudness
_LOUDEST = 0.7


def bark_samples() -> Floats:
    """`SECONDS` of mono samples in -1..1, silent at both ends, so that they can be repeated."""
    rng = np.random.default_rng(0)
    samples = np.zeros(RATE * SECONDS)
    for start, pitch, seconds in _BARKS:
        bark = _bark(pitch, seconds, rng)
        first = round(start * RATE)
        samples[first : first + len(bark)] += bark
    samples += _ECHO[1] * np.roll(samples, round(_ECHO[0] * RATE))
    return samples * (_LOUDEST / np.abs(samples).max())


def _bark(pitch: float, seconds: float, rng: np.random.Generator) -> Floats:
    time = np.linspace(0, 1, round(seconds * RATE))

    def wander(per_second: float) -> Floats:
        knots = rng.normal(size=round(per_second * seconds))
        return np.interp(time, np.linspace(0, 1, len(knots)), knots)

    jaw = np.sin(np.pi * time**0.55) ** 1.3
    frequency = pitch * (0.52 + 0.48 * jaw) * (1 + 0.035 * wander(400))
    phase = 2 * np.pi * np.cumsum(frequency) / RATE
    # Overtones of half the pitch make the growl.
    orders = np.arange(1, 2 * _OVERTONES + 1)[:, None] / 2
    strengths = np.where(orders % 1, 0.3, 1.0) / np.sqrt(orders)
    throat, breath = np.zeros((len(orders), len(time))), np.zeros(len(time))
    for shut, wide, width, strength in _FORMANTS:
        center = shut + (wide - shut) * jaw
        throat += strength / (1 + ((orders * frequency - center) / width) ** 2)
        breath += strength * wander(3 * width) * np.sin(2 * np.pi * np.cumsum(center) / RATE)
    voice = (strengths * throat * np.sin(orders * phase)).sum(axis=0) * (1 + 0.25 * wander(180))
    loudness = np.minimum(time / 0.07, 1) * (1 - time) ** 1.4
    return np.tanh(1.8 * (voice + 0.35 * breath) * loudness)
