"""What is stated of one person or thing. An entry, a mention and a cluster have the same record."""

from typing import Any, NamedTuple

from mingshi.records import Span

TYPE, SEX, BIRTH, DEATH, ALIVE = "type", "sex", "birth", "death", "alive"
IDENTITY, ORIGIN, ETHNICITY, POST = "identity", "origin", "ethnicity", "post"
FEMALE, MALE = "female", "male"
PERSON, PLACE, ORGANISATION, THING = "person", "place", "organisation", "thing"

# The first and the last possible day, each written as 19650312.
Days = tuple[int, int]


class Claim(NamedTuple):
    """One field's value, with the words that give it and their span or column.

    Birth, death and alive are `Days`. An origin is a tuple of the division codes that it may be,
    and an identity number has `*` for each unknown digit. A claim that is not `sure` was inferred,
    and never rules anyone out by itself.
    """

    field: str
    value: Any
    text: str
    span: Span = (0, 0)
    column: str = ""
    sure: bool = True


class Post(NamedTuple):
    """A folded chain of organisational units, the widest first, and a title. Either may be empty.

    The first unit carries the place. Where the words beside the name say only 该公司, or name no
    employer, it is `implied` by what comes earlier.
    """

    units: tuple[str, ...]
    title: str
    text: str
    span: Span = (0, 0)
    column: str = ""
    period: Days | None = None
    former: bool = False
    implied: bool = False


class Record(NamedTuple):
    """`date` is that of the document. `foreign` says that the record was not written in Chinese."""

    claims: tuple[Claim, ...] = ()
    posts: tuple[Post, ...] = ()
    date: Days | None = None
    foreign: bool = False

    def of(self, field: str) -> list[Claim]:
        return [claim for claim in self.claims if claim.field == field]

    def plain(self) -> list[Any]:
        """Return the record as lists that JSON can hold."""
        return [[*map(tuple, self.claims)], [*map(tuple, self.posts)], *self[2:]]

    @staticmethod
    def from_plain(plain: list[Any]) -> "Record":
        claims, posts, *rest = _tuples(plain)
        return Record(tuple(map(Claim._make, claims)), tuple(map(Post._make, posts)), *rest)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
