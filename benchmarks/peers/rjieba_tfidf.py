"""The fastest peer: TF-IDF over rjieba's words, with no test of name or word."""

import rjieba
from stack import main

if __name__ == "__main__":
    main(rjieba.cut)
