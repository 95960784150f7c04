"""One command per shipped model. The package never imports this folder."""
