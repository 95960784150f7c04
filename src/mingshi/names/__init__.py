"""A listed name's spellings, and how many bearers each may have."""
