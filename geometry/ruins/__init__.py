"""The brushes that carve a building into a ruin, and its overgrowth. Lengths are in cells."""
