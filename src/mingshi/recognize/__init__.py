"""Finding names in text, and telling a name from a word."""
