"""What one document has of one spelling."""

from typing import NamedTuple

from mingshi.facts.record import Record
from mingshi.records import Span

NO_RECORD = Record()


class Tagged(NamedTuple):
    """`stated` says that the text itself calls it a name."""

    name: str
    spans: tuple[Span, ...]
    probability: float
    record: Record = NO_RECORD
    stated: bool = False


def merged(first: Tagged, second: Tagged) -> Tagged:
    """Return the first with the second's mentions and facts too."""
    own, theirs = first.record, second.record
    record = own
    if theirs != NO_RECORD:
        record = Record(own.claims + theirs.claims, own.posts + theirs.posts, theirs.date)
    spans = tuple(sorted({*first.spans, *second.spans}))
    probability = max(first.probability, second.probability)
    return Tagged(first.name, spans, probability, record, first.stated or second.stated)
