"""What a game engine's lighting needs of a mesh: ambient occlusion, and UVs for a light map."""
