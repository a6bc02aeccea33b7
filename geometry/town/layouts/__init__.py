"""Generate Town. A layout only chooses cells, as someone clicking would."""
