"""Records as JSON. The standard library's, because it keeps lone surrogates."""

import json
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

from mingshi.records import Candidate, Document, Entry, Evidence, Fact, Link, Span

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def dump(value: Any) -> bytes:
    return _ENCODER.encode(value).encode("utf-8", "surrogatepass")


def dump_record(record: Any, **changes: Any) -> bytes:
    return dump({field.name: getattr(record, field.name) for field in fields(record)} | changes)


def as_spans(pairs: list[list[int]]) -> tuple[Span, ...]:
    return tuple((start, end) for start, end in pairs)


def load_document(doc_id: str, data: bytes) -> Document:
    return Document(**json.loads(data) | {"id": doc_id})


def load_entry(data: bytes) -> Entry:
    values = json.loads(data)
    values["aliases"] = tuple(values["aliases"])
    values["columns"] = tuple(map(tuple, values["columns"]))
    return Entry(**values)


def load_link(data: bytes) -> Link:
    values = json.loads(data)
    values["mentions"] = as_spans(values["mentions"])
    values["evidence"] = tuple(
        Evidence(text, tuple(span), weight) for text, span, weight in values["evidence"]
    )
    values["candidates"] = tuple(Candidate(*each) for each in values["candidates"])
    values["facts"] = tuple(Fact._make([*said, tuple(at)]) for *said, at in values.get("facts", ()))
    return Link(**values)
