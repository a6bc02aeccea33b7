"""The meshes of roads: surfaces, junctions, bridges, and what stands beside them."""
