"""What moves in an export: clips, characters, bosses and the timeline."""
