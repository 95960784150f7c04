"""Find everyone in a collection, and work out who is who across names."""
