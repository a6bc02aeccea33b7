"""What time takes from a building, as brushes to carve with, and what it leaves. In cells."""
