"""Tag a JSON list of texts from standard input with one peer: `python tag.py spacy_tfidf`."""

import json
import sys
import time
from importlib import import_module

if __name__ == "__main__":
    tag = import_module(sys.argv[1]).tag
    texts = json.load(sys.stdin)
    list(tag(texts[:1]))  # Loading the model is not tagging.
    start = time.process_time()
    spans = list(tag(texts))
    json.dump({"spans": spans, "seconds": time.process_time() - start}, sys.stdout)
