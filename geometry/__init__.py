"""The algorithms, on arrays. Nothing here imports bpy or gpu."""
