"""The encoder: word vectors and weights for runs of characters, trained contrastively."""
