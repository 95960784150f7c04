"""The kinds of evidence, one a file. `registry.py` lists them."""
