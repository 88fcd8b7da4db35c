"""Strategies in TOML: reading and writing them, their language, and its interpreter."""
