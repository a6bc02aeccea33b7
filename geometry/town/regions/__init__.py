"""Moving and copying parts of a town."""
