"""Towns: cells on an irregular grid, built by marching prisms."""
