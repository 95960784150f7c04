"""Divide the input into parts that any process can read by itself."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from mingshi.errors import MingshiError
from mingshi.formats import jsonl, parquet, registry
from mingshi.formats.encodings import check_encoding
from mingshi.formats.files import File, StrPath, document_ids, find_files, from_system
from mingshi.formats.source import Source, plain_errors

# Parts follow from the input alone, so that no message depends on how many processes read them.
_PARTS, _LEAST_BYTES, _MOST_BYTES = 100, 64_000, 2_000_000
_UNPACKED_RATIO = 4
_PART_FILES = 128


@dataclass(frozen=True, slots=True)
class Part:
    """Some small files, a stretch of a large one, or a whole one. `size` is about its bytes."""

    sources: tuple[Source, ...]
    size: int
    columns: Mapping[str, str] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()
    unique_ids: bool = False


def list_parts(
    paths: StrPath | Iterable[StrPath],
    *,
    name_per_folder: bool = False,
    encoding: str | None = None,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    exclude: Iterable[StrPath] = (),
    part_bytes: int | None = None,
) -> list[Part]:
    """Return the parts of files, folders, patterns and `-`, in a fixed order.

    `format` overrules the extensions, `columns` maps fields to headers (`{"text": "报道"}`), and
    files in `exclude` are passed over where a folder holds them.
    """
    check_encoding(encoding)
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    found = find_files(given, exclude)
    files = [file for file in found if not file.clutter]
    if not files:
        raise MingshiError(f"{', '.join(map(str, given))}: holds no documents")
    if name_per_folder:
        files = [_below_name(file) for file in files]
    sources = (
        Source(
            file.path.absolute(),
            file.label,
            format or file.format,
            encoding,
            doc,
            about=file.relative.partition("/")[0] if name_per_folder else None,
        )
        for file, doc in zip(files, document_ids(files), strict=True)
    )
    sized = [(source, _size(source)) for source in sources]
    part_bytes = part_bytes or _part_bytes(sum(size for _, size in sized))
    pieces = (piece for source, size in sized for piece in _split(source, size, part_bytes))
    parts = [Part(*batch, dict(columns or {})) for batch in _batches(pieces, part_bytes)]
    parts[0] = replace(parts[0], ignored=tuple(file.label for file in found if file.clutter))
    return parts


def is_long_table(part: Part, total: int) -> bool:
    """Whether the part is a table that could not be divided, and too much of the `total` bytes."""
    is_long = part.size > min(max(total // 8, _LEAST_BYTES), 4 * _MOST_BYTES)
    return is_long and part.sources[0].format in registry.TABLES


def _part_bytes(total: int) -> int:
    return min(max(total // _PARTS, _LEAST_BYTES), _MOST_BYTES)


def _size(source: Source) -> int:
    try:
        return source.path.stat().st_size * (_UNPACKED_RATIO if source.packed else 1)
    except OSError:
        return 0  # Reading it reports the cause.


def _below_name(file: File) -> File:
    """Give DOCS/雷雨 and DOCS/雷雨/007.txt the same ids as DOCS."""
    if "/" in file.relative:
        return file
    name = from_system(file.path.parent.resolve().name)
    return file._replace(relative=f"{name}/{file.relative}")


def _split(source: Source, size: int, part_bytes: int) -> list[tuple[Source, int]]:
    if size <= part_bytes or source.packed:
        return [(source, size)]
    try:
        with plain_errors():
            if source.format == "parquet":
                groups = enumerate(parquet.group_sizes(source))
                pieces = [(replace(source, stretch=range(at, at + 1)), n) for at, n in groups]
                return pieces or [(source, size)]
            if source.format in ("jsonl", "ndjson") and not jsonl.is_wide(codec := source.codec()):
                spans = (range(at, min(at + part_bytes, size)) for at in range(0, size, part_bytes))
                return [(replace(source, encoding=codec, stretch=s), len(s)) for s in spans]
            return [(source, size)]
    except MingshiError:
        return [(source, 0)]  # Reading it reports the cause.


def _batches(
    pieces: Iterable[tuple[Source, int]], part_bytes: int
) -> Iterator[tuple[tuple[Source, ...], int]]:
    batch: list[Source] = []
    total = 0
    for source, size in pieces:
        if batch and (total + size > part_bytes or len(batch) == _PART_FILES):
            yield tuple(batch), total
            batch, total = [], 0
        batch.append(source)
        total += size
    yield tuple(batch), total
