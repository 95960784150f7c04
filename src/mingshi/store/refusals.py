"""Why the store turns a request down, in a form that a page can put in its own language."""

from typing import Any

from mingshi.errors import MingshiError

MESSAGES = {
    "no_row": "the store has no row for {name!r} in document {doc!r}",
    "no_document": "the store has no document {doc!r}",
    "no_entry": "{name!r} has no entry {label!r}",
    "no_cluster": "{name!r} has no cluster {label!r}",
    "no_action": "there is no decision {number}",
    "kb_changed": "the KB changed while this was open: look at it again",
    "cluster_changed": "{name} {label} changed while this was open: look at it again",
    "decided_already": "{who} decided this row at {at}: {outcome}",
    "undone_already": "decision {number} is already undone, by {who}",
    "joined_to_itself": "{name} {label} cannot be joined to itself",
    "id_taken": "{name!r} has another entry with the id {label!r}",
    "not_added": "{name} {label} comes from the KB's file: edit it there",
    "edited_since": "the entry has changed since decision {number}: edit it instead",
    "unsigned": "say who you are, for the record",
    "too_long_for_excel": "{name}.xlsx: a text is too long for an Excel cell; take {name}.jsonl",
    "not_a_name": "{name!r} is not one name",
}


class Refusal(MingshiError):
    def __init__(self, reason: str, **details: Any) -> None:
        super().__init__(MESSAGES[reason].format(**details))
        self.reason, self.details = reason, details
