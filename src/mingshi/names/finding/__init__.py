"""Finders of the spellings that a KB does not list: short forms, masks, parts of names."""
