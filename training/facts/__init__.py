"""The two models behind posts: the tagger, and whether two employers are the same."""
