"""The one step that teaches a master an edition. Every command's games go through it."""
