"""What stands on the shaped land: trees, the rocks of cliffs, and riverbanks."""
