"""`nlp.add_pipe("mingshi", config={"kb": "people.xlsx"})`. spaCy finds it by its entry point."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

if TYPE_CHECKING:
    from mingshi.linker import Linker

# spaCy's id for a name that is in no KB.
NIL = "NIL"

# On import, because unpickling a pipeline in a new process calls no constructor.
Doc.set_extension("mingshi", default=None, force=True)


class Component:
    """Makes each mention an entity with a `kb_id_`, and puts the rows in `doc._.mingshi`.

    Entities that overlap no mention are kept. Each document is judged alone.
    """

    def __init__(self, linker: "Linker") -> None:
        self.linker = linker

    def __call__(self, doc: Doc) -> Doc:
        links = self.linker.link(doc.text)
        doc._.mingshi = [link.to_dict() for link in links]
        mentions = [(span, link) for link in links for span in link.mentions]
        if not mentions:
            return doc
        _split_tokens(doc, sorted({offset for span, _ in mentions for offset in span}))
        types = {(e.start, e.end): e.type for e in self.linker.engine.tag([doc.text])[0]}
        spans = []
        for span, link in mentions:
            entries = self.linker.kb.candidates(link.name) if link.kind == "entity" else []
            entry = next((each for each in entries if each.id == link.label), None)
            label = (entry and entry.type) or types.get(span, "MISC")
            spans.append(doc.char_span(*span, label=label, kb_id=entry.id if entry else NIL))
        ours = filter_spans(filter(None, spans))
        taken = {token.i for span in ours for token in span}
        kept = [each for each in doc.ents if taken.isdisjoint(range(each.start, each.end))]
        doc.set_ents([*ours, *kept])
        return doc


def _split_tokens(doc: Doc, offsets: list[int]) -> None:
    """A segmenter may have joined a name to its neighbour, and an entity is whole tokens."""
    with doc.retokenize() as retokenizer:
        for token in doc:
            start, end = token.idx, token.idx + len(token)
            if cuts := offsets[bisect_right(offsets, start) : bisect_left(offsets, end)]:
                parts = [
                    token.text[a - start : b - start] for a, b in pairwise([start, *cuts, end])
                ]
                head: Any = (token, 0) if token.head == token else token.head
                retokenizer.split(token, parts, [head] + [(token, 0)] * len(cuts))


@Language.factory(
    "mingshi",
    default_config={"kb": None, "engine": "default", "model": None, "threshold": None},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "token.ent_kb_id", "doc._.mingshi"],
    retokenizes=True,
)
def make_component(
    nlp: Language,
    name: str,
    kb: str | list[dict[str, Any]] | None,
    engine: str,
    model: str | None,
    threshold: float | None,
) -> Component:
    """`kb` is a path, or a list of rows. With none, every person is marked NIL."""
    # Late, because spaCy imports this module for every pipeline, with or without the component.
    from mingshi.kb import KnowledgeBase
    from mingshi.linker import Linker

    entries = None
    if kb is not None:
        entries = KnowledgeBase.read(kb) if isinstance(kb, str) else KnowledgeBase.from_records(kb)
    return Component(Linker(entries, engine=engine, model=model, threshold=threshold))
