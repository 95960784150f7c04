"""The default engine: learned evidence, and joint linking and clustering."""
