"""The public API: Blender data in, Blender data out."""
