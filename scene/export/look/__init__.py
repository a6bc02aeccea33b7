"""The plain materials that stand in for Stonewright's in an export."""
