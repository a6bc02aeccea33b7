"""The Land tool, which sculpts, paints and plants a terrain."""
