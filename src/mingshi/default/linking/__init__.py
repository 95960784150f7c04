"""Step two: compare the mentions of one name with its entries, link them and cluster the rest."""
