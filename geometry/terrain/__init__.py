"""Landscapes on arrays: the ground, its roads and rivers, and what stands on it."""
