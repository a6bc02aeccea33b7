"""The town engine: marching prisms on an irregular grid, in whatever `Style` it is given.

Lengths here are in grid edges, and heights within a prism in layers.
"""
