"""What all operators share: reports, modal tools, rays from the mouse and drawn lines."""
