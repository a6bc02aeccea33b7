"""Local mesh booleans on arrays. `cuts` has the entry points."""
