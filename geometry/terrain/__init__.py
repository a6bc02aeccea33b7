"""Landscapes on arrays: the ground, the road that is cut into it, and where trees stand."""
