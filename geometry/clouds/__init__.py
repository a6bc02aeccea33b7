"""Clouds: a tiling volume of noise, and the ray march through it that the GPU also runs."""
