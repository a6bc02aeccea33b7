"""Houses: cells in a cubic grid, given pieces by wave function collapse and bent by noise."""
