"""Complete clues with their terms and their meaning."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from mingshi.default import associates, roles
from mingshi.default.clues import Channel, Clues, Quote, Terms, joined, string_terms, written
from mingshi.default.encoder import encode_view
from mingshi.recognize.decode import Marked
from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import Codes, fold, from_codes, to_codes
from mingshi.text.wraps import with_wraps_marked

MENTIONS_READ, _MENTIONS_MASKED = 8, 500
_DOCUMENT_KEYWORDS, _ENTRY_KEYWORDS = 150, 3000


class Text(NamedTuple):
    """A text as written, and folded both as a string and as codes."""

    written: str
    folded: str
    codes: Codes

    @staticmethod
    def of(written: str) -> "Text":
        folded = with_wraps_marked(fold(written))
        # JSON, and so a store, cannot hold a lone surrogate.
        return Text(written.encode("utf-8", "replace").decode(), folded, to_codes(folded))

    def quote(self, start: int, end: int) -> Quote:
        return Quote(max(start, 0), self.written[max(start, 0) : end])

    def with_codes(self, codes: Codes) -> "Text":
        return Text(self.written, from_codes(codes), codes)


class Draft(NamedTuple):
    """Clues that have only their facts, and where to find the rest.

    `own` is what describes the bearer among the `nearby`. The encoder reads `view`, and keywords
    come from `wide`.
    """

    clues: Clues
    text: Text
    mentions: Sequence[Span]
    nearby: list[Marked]
    own: list[Marked]
    view: Excerpt
    wide: Excerpt


def complete(drafts: Sequence[Draft], are_entries: bool = False) -> None:
    limit = _ENTRY_KEYWORDS if are_entries else _DOCUMENT_KEYWORDS
    encodings = [encode_view(draft.view, are_entries) for draft in drafts]
    keywords = [
        associates.keywords(draft.wide, draft.mentions[:_MENTIONS_MASKED], limit)
        for draft in drafts
    ]
    named = list(map(_named_terms, drafts))
    for draft, encoding, (words, topic), names in zip(
        drafts, encodings, keywords, named, strict=True
    ):
        clues, text, meaning = draft.clues, draft.text, encoding.meaning
        clues.terms = joined([encoding.phrases, words, names])
        clues.terms_written = written(text.written, clues.terms)
        clues.meaning = np.concatenate([meaning[:1], topic[None], meaning[1:]], dtype=np.float16)
        clues.telling_words = [text.quote(*word) for word in encoding.words]


def _named_terms(draft: Draft) -> Terms:
    folded, mentions = draft.text.folded, draft.mentions
    given = (roles.other_name_part(folded, mention) for mention in mentions[:MENTIONS_READ])
    return string_terms(
        chain(
            associates.works_and_places(draft.wide, mentions[:_MENTIONS_MASKED]),
            associates.neighbours(folded, draft.nearby, folded[slice(*mentions[0])]),
            associates.own(folded, draft.own),
            ((Channel.OWN_FULL_NAME, each[1], 1.0, *each.span(1)) for each in given if each),
        )
    )
