"""Houses by wave function collapse: the two grids, the solver, the wobble and the meshes."""
