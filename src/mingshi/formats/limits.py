"""How large input may be. docs/formats.md states each of these."""

from mingshi.errors import MingshiError

MEGABYTE = 1_000_000

DOCUMENT_CHARACTERS = 20_000_000
# A line of a table, or a file that is one document or is parsed whole.
LINE_BYTES = 128 * MEGABYTE
WHOLE_FILE_BYTES = 256 * MEGABYTE
ENTRIES = 5_000_000
BAD_ROWS = 10_000
NESTING = 100
SHEET_CELLS = 30_000_000
EXPANSION_RATIO = 200
EXPANSION_FLOOR_BYTES = 64 * MEGABYTE


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise MingshiError(f"over the limit of {limit:,} {what}")


def check_expansion(unpacked: int, packed: int) -> None:
    check(unpacked, max(EXPANSION_FLOOR_BYTES, EXPANSION_RATIO * packed), "bytes when unpacked")
