"""What the artist does to details: the choices that each action makes, and its refusals."""
