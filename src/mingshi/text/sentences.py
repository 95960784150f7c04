"""The sentences of folded text. A semicolon or a new line ends one too."""

import re

_STOPS = r"。;!?\n"
SENTENCE = re.compile(f"[^{_STOPS}]+")
SENTENCE_END = re.compile(f"[{_STOPS}]")
