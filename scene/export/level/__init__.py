"""What makes an export a game's level: tiles, collision, rigid bodies and markers."""
