"""What roads and rivers share: a line over the ground, and its earthworks."""
