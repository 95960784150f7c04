"""The default engine: learned evidence, and collective linking and clustering."""
