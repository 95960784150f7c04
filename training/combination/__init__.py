"""The combination of evidence, fitted to labelled names and to names made up by merging people."""
