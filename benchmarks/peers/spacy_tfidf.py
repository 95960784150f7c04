"""spaCy's entities tell a name from a word; TF-IDF over its tokens does the rest."""

from collections.abc import Iterator, Sequence

import spacy
from stack import main

TYPES = {"PERSON": "PER", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC", "ORG": "ORG"}
TYPES |= dict.fromkeys(["PRODUCT", "WORK_OF_ART", "EVENT"], "MISC")
# The recogniser embeds its own tokens, so it needs none of the other components.
nlp = spacy.load("zh_core_web_md", enable=["ner"])


def tag(texts: Sequence[str]) -> Iterator[list[tuple[int, int, str]]]:
    for doc in nlp.pipe(texts, batch_size=32):
        entities = (each for each in doc.ents if each.label_ in TYPES)
        yield [(each.start_char, each.end_char, TYPES[each.label_]) for each in entities]


def words(text: str) -> list[str]:
    return [token.text for token in nlp.tokenizer(text)]


if __name__ == "__main__":
    main(words, tag)
