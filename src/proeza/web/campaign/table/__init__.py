"""The table: the scene's strip, the cards and the composer, and their live updates."""
