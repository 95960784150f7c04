"""Time mingshi beside its peers. See docs/scaling.md."""
