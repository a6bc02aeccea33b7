"""What is written for Godot besides the glTF."""
