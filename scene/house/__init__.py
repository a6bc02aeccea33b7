"""Houses: cells in a cubic grid, dressed by wave function collapse and bent by noise."""
