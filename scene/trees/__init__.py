"""Trees as Blender objects."""
