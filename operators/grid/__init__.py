"""The grid debug view: the making of a town's grid, stage by stage."""
