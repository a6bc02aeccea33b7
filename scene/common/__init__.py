"""What features share: meshes, materials, keyframes, chunks, arguments and Blender's versions."""
