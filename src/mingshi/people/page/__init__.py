"""A who's who as one HTML file."""
