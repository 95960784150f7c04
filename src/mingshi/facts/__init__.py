"""Typed facts of an entry or a mention: reading them, and comparing two records."""
