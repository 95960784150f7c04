"""The knowledge base: entries, and the spellings that lead to them."""

import copy
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mingshi.errors import MingshiError, MingshiWarning
from mingshi.facts.cells import unreadable_columns
from mingshi.facts.columns import says_nothing
from mingshi.names.spellings import spellings
from mingshi.records import Entry
from mingshi.support.batching import batched
from mingshi.support.collector import collecting_seldom
from mingshi.text.fold import name_key, name_keys

_AT_ONCE = 4096


class KnowledgeBase:
    """Entries, grouped by name.

    A spelling belongs to one group. An alias joins the group of its entries' name, unless it is
    also a name itself or is shared between names: then it heads a group, which lists those
    entries too. So one common nickname never chains unrelated names together.
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = list(entries)
        self.ids_are_unique = len({entry.id for entry in self.entries}) == len(self.entries)
        self._by_key: dict[str, list[Entry]] = {}
        self._spelling: dict[str, str] = {}
        self._alias_of: dict[str, str] = {}
        self._aliases: dict[str, list[str]] = {}
        with collecting_seldom():
            self._index()
        self._warn_of_bare_names()
        for header, cell in unreadable_columns(self.entries).items():
            warnings.warn(
                f"many values of the column {header} cannot be read, such as {cell[:20]!r}: "
                "they count as unknown",
                MingshiWarning,
                stacklevel=2,
            )

    def _index(self) -> None:
        for entries in batched(self.entries, _AT_ONCE):
            spelled = [(spelling, entry) for entry in entries for spelling in spellings(entry)]
            keys = name_keys([spelling for spelling, _ in spelled])
            for key, (spelling, entry) in zip(keys, spelled, strict=True):
                if not key:
                    continue
                bearers = self._by_key.setdefault(key, [])
                self._spelling[key] = min(spelling, self._spelling[key]) if bearers else spelling
                if not bearers or bearers[-1] is not entry:
                    bearers.append(entry)
        # Both have the same keys in the same order, and a large KB makes each lookup slow.
        for (key, bearers), spelling in zip(
            self._by_key.items(), self._spelling.values(), strict=True
        ):
            if len(bearers) > 1:
                self._check_ids(key, bearers)
            if bearers[0].name != spelling:
                heads = {name_key(entry.name) for entry in bearers}
                if len(heads) == 1 and (head := heads.pop()) != key:
                    self._alias_of[key] = head
                    self._aliases.setdefault(head, []).append(key)

    def _warn_of_bare_names(self) -> None:
        if bare := [entry.name for entry in self.entries if says_nothing(entry)]:
            more = f" and {len(bare) - 1:,} more" if len(bare) > 1 else ""
            warnings.warn(
                f"an entry that is only a name clears nobody ({bare[0]}{more}): "
                "its hits are all marked for review; add an employer, a post or a place",
                MingshiWarning,
                stacklevel=3,
            )

    def _check_ids(self, key: str, bearers: list[Entry]) -> None:
        seen = set()
        for entry in bearers:
            if entry.id in seen:
                raise MingshiError(
                    f"two entries named {self._spelling[key]} have the id {entry.id!r}"
                )
            seen.add(entry.id)

    @classmethod
    def read(cls, path: str | os.PathLike[str], **options: Any) -> "KnowledgeBase":
        """Read a file, or a folder of files, in any supported format."""
        from mingshi.formats import read_entries

        with collecting_seldom():
            return cls(read_entries(path, **options))

    @classmethod
    def from_records(
        cls, rows: Iterable[Mapping[str, Any]], *, columns: Mapping[str, str] | None = None
    ) -> "KnowledgeBase":
        """Take rows with `name` and optionally `id`, `text`, `aliases`, `type` and more."""
        from mingshi.formats import entries_from_records

        with collecting_seldom():
            return cls(entries_from_records(rows, columns=columns))

    def without_entries(self) -> "KnowledgeBase":
        """Return a light copy that knows every spelling and its group, but has no candidates."""
        light = copy.copy(self)
        light.entries, light._by_key = [], {}
        return light

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def spellings(self) -> Mapping[str, str]:
        """Return each name and alias, by its key."""
        return self._spelling

    def group_name(self, spelling: str) -> str:
        """Return the name, as the KB spells it, under which a spelling's rows are written."""
        key = name_key(spelling)
        return self._spelling.get(self._alias_of.get(key, key), spelling)

    def group_keys(self, name: str) -> list[str]:
        """Return the keys of the spellings in a name's group."""
        key = name_key(self.group_name(name))
        return [key, *self._aliases.get(key, ())]

    def entity(self, entry: Entry) -> str:
        """Return what tells an entry from all others: its id, after its name if ids repeat."""
        return entry.id if self.ids_are_unique else f"{entry.name}/{entry.id}"

    def candidates(self, name: str) -> list[Entry]:
        """Return the entries of a name's group, in order of id."""
        bearers = self._by_key.get(name_key(self.group_name(name)), ())
        return sorted(bearers, key=lambda entry: entry.id)
