"""Parquet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from mingshi.errors import MingshiError
from mingshi.formats import limits
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row, as_text
from mingshi.formats.source import Source
from mingshi.support.extras import require

_READ_ROWS = 256
_WRITE_ROWS = 10_000


def read(source: Source, schema: Schema) -> Iterator[Row]:
    with _open(source) as file:
        groups = source.stretch or range(file.num_row_groups)
        number = sum(file.metadata.row_group(group).num_rows for group in range(groups.start))
        readable = _readable_schema(file.schema_arrow)
        for batch in file.iter_batches(_READ_ROWS, row_groups=groups, use_threads=False):
            for values in batch.cast(readable, safe=False).to_pylist():
                number += 1
                yield "row", number, values


def _readable_schema(schema: Any) -> Any:
    """Python's times stop at microseconds, and Arrow will not round nanoseconds unasked."""
    arrow = require("pyarrow", "parquet")

    def rounded(field: Any) -> Any:
        kind, types = field.type, arrow.types
        if types.is_struct(kind):
            kind = arrow.struct(map(rounded, kind))
        elif types.is_map(kind):
            kind = arrow.map_(rounded(kind.key_field), rounded(kind.item_field))
        elif types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
            kind = arrow.large_list(rounded(kind.value_field))
        elif types.is_timestamp(kind) and kind.unit == "ns":
            kind = arrow.timestamp("us", kind.tz)
        elif kind == arrow.duration("ns"):
            kind = arrow.duration("us")
        elif kind == arrow.time64("ns"):
            kind = arrow.time64("us")
        return field.with_type(kind)

    return arrow.schema([rounded(each) if "[ns" in str(each.type) else each for each in schema])


def group_sizes(source: Source) -> list[int]:
    with _open(source) as file:
        return _group_sizes(file)


def _group_sizes(file: Any) -> list[int]:
    return [file.metadata.row_group(each).total_byte_size for each in range(file.num_row_groups)]


@contextmanager
def _open(source: Source) -> Iterator[Any]:
    arrow = require("pyarrow", "parquet")
    try:
        with require("pyarrow.parquet", "parquet").ParquetFile(source.path) as file:
            limits.check_expansion(sum(_group_sizes(file)), source.path.stat().st_size)
            yield file
    except arrow.ArrowException as error:
        raise MingshiError(f"is not a readable Parquet file ({error})") from error


def write(rows: Iterable[Mapping[str, Any]], model: Mapping[str, Any], stream: IO[bytes]) -> None:
    """`model` is a row whose values give the columns their types, even with no rows."""
    arrow = require("pyarrow", "parquet")
    schema = arrow.Table.from_pylist([_encodable(model)]).schema
    texts = [header for header, value in model.items() if isinstance(value, str)]
    remaining = (
        _encodable({**row, **{key: as_text(row[key]) for key in texts if row.get(key) is not None}})
        for row in rows
    )
    with require("pyarrow.parquet", "parquet").ParquetWriter(stream, schema) as writer:
        while batch := list(islice(remaining, _WRITE_ROWS)):
            writer.write_table(arrow.Table.from_pylist(batch, schema))


def model_value(values: Sequence[Any]) -> Any:
    """Return a value of the type that a user's column is stored as: text, if it is mixed."""
    types = {type(value) for value in values if value is not None}
    if types == {bool}:
        return True
    if types and types <= {int, float}:
        largest = max(abs(value) for value in values if value is not None)
        if largest < 2 ** (63 if types == {int} else 53):
            return 0 if types == {int} else 0.0
    return ""


def _encodable(value: Any) -> Any:
    """Spell out lone surrogates, which Arrow's UTF-8 cannot hold."""
    if isinstance(value, str):
        return value.encode("utf-8", "backslashreplace").decode()
    if isinstance(value, Mapping):
        return {_encodable(key): _encodable(item) for key, item in value.items()}
    return [_encodable(item) for item in value] if isinstance(value, list) else value
