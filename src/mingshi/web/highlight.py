"""Mark the mentions and the evidence in a document."""

from collections.abc import Iterable

from mingshi.kb import KnowledgeBase
from mingshi.markup.pieces import Marks, Piece, find, pieces_of, side_of
from mingshi.records import Link
from mingshi.text.fold import fold

_WHOLE_UP_TO = 3000
_REACH = 200
_MAX_PASSAGES = 20


def highlight(text: str, links: Iterable[Link], kb: KnowledgeBase) -> list[Piece]:
    """Mark every mention, and the evidence, in a whole document."""
    evidence, mentions = _marks(text, list(links), kb)
    return pieces_of(text, (0, len(text)), evidence + mentions)


def highlight_passages(text: str, link: Link, kb: KnowledgeBase) -> list[Piece]:
    """Mark one row's document. A long one is cut to the passages around the marks."""
    if len(text) <= _WHOLE_UP_TO:
        return highlight(text, [link], kb)
    evidence, mentions = _marks(text, [link], kb)
    spans = [span for span, _ in mentions[:_MAX_PASSAGES] + evidence[:_MAX_PASSAGES]]
    pieces, shown = [], 0
    for start, end in sorted(spans or [(0, 0)]):
        start, end = max(shown, start - _REACH), min(len(text), end + _REACH)
        if start > shown:
            pieces.append(Piece("\n……\n"))
        pieces += pieces_of(text, (start, end), evidence + mentions)
        shown = max(shown, end)
    return pieces + [Piece("\n……")] * (shown < len(text))


def _marks(text: str, links: list[Link], kb: KnowledgeBase) -> tuple[Marks, Marks]:
    evidence = [(fact.span, "fact") for link in links for fact in link.facts]
    evidence += [(each.span, side_of(each.weight)) for link in links for each in link.evidence]
    spans = [span for link in links for span in link.mentions]
    # A row that is Other has no mentions, yet its reader must see the word.
    if unspelled := [link.name for link in links if not link.mentions]:
        folded, known = fold(text), kb.spellings()
        words = {known.get(key, name) for name in unspelled for key in kb.group_keys(name)}
        spans += sorted(span for word in words for span in find(word, folded))
    return evidence, [(span, "mention") for span in spans]
