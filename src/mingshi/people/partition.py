"""Which rows are one person so far, and which can never be."""

from collections.abc import Iterable, Sequence

from mingshi.facts.compare import compare, rules_out
from mingshi.facts.record import ALIVE, Claim, Record
from mingshi.people.appearance import Appearance, by_document
from mingshi.text.fold import name_key

_CLAIMS_KEPT = 12


class Partition:
    """Starts from each name's clusters. A person is known by the position of one of their rows."""

    def __init__(self, appearances: Sequence[Appearance]) -> None:
        self.appearances, self.casts = appearances, by_document(appearances)
        keys = {name: name_key(name) for name in {each.link.name for each in appearances}}
        self.keys = [keys[each.link.name] for each in appearances]
        self.rows_of_name: dict[str, list[int]] = {}
        self.members: dict[int, list[int]] = {}
        self.person_of = list(range(len(appearances)))
        firsts: dict[str | None, int] = {}
        for row, each in enumerate(appearances):
            if each.is_person:
                self.rows_of_name.setdefault(self.keys[row], []).append(row)
                self.person_of[row] = firsts.setdefault(each.link.entity, row)
                self.members.setdefault(self.person_of[row], []).append(row)

    def clusters(self, key: str) -> list[list[int]]:
        """Return a name's rows, person by person."""
        found: dict[int, list[int]] = {}
        for row in self.rows_of_name.get(key, ()):
            found.setdefault(self.person_of[row], []).append(row)
        return list(found.values())

    def rows_with(self, row: int) -> list[int]:
        return self.members[self.person_of[row]]

    def unite(self, first: int, second: int) -> bool:
        """Make two rows' people one, unless something keeps them apart."""
        smaller, larger = sorted((first, second), key=lambda row: len(self.rows_with(row)))
        return self.move(self.rows_with(smaller), larger)

    def move(self, rows: Sequence[int], to: int) -> bool:
        """Give some rows to another row's person, unless something keeps them apart."""
        person = self.person_of[to]
        rows = [row for row in rows if self.person_of[row] != person]
        if not rows:
            return True
        if self.are_apart(rows, self.members[person]):
            return False
        left = {self.person_of[row] for row in rows}
        for row in rows:
            self.person_of[row] = person
        self.members[person] += rows
        for old in left:
            self.members[old] = [row for row in self.members[old] if self.person_of[row] == old]
        return True

    def are_apart(self, first: Sequence[int], second: Sequence[int]) -> bool:
        """Whether the list, one document's two bearers or a fact that cannot change says so."""
        links = [[self.appearances[row].link for row in rows] for rows in (first, second)]
        listed = [{link.entity for link in side if link.kind == "entity"} for side in links]
        if all(listed) and listed[0] != listed[1]:
            return True
        names = [{link.name for link in side} for side in links]
        if shared := names[0] & names[1]:
            # A stranger was cleared of being the entry of that name.
            for own, theirs in (links, links[::-1]):
                hits = {link.name for link in own if link.kind == "entity"}
                if any(link.kind == "out" and link.name in hits for link in theirs):
                    return True
            docs = [{(k.doc, k.name) for k in side if k.name in shared} for side in links]
            if docs[0] & docs[1]:
                return True
        facts = self._facts(first)
        return bool(facts.claims) and rules_out(compare(facts, self._facts(second)))

    def _facts(self, rows: Iterable[int]) -> Record:
        claims: dict[object, Claim] = {}
        for row in rows:
            for claim in self.appearances[row].record.claims:
                if claim.sure and claim.field != ALIVE and len(claims) < _CLAIMS_KEPT:
                    claims[claim.field, claim.value] = claim
        return Record(tuple(claims.values()))
