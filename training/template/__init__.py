"""Rebuild the template engine's weights: `crf` first, then `fit`."""
