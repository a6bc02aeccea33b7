"""The light of the look, on arrays."""
