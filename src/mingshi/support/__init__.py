"""Small helpers that know nothing of names."""
