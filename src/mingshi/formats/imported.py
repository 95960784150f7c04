"""What the readers of other tools' exports share: their facts become an entry's columns."""

from collections.abc import Iterable
from typing import NamedTuple

from mingshi.names.cells import read_name_cell
from mingshi.records import Entry, content_id
from mingshi.text.fold import CHINESE

Facts = dict[str, list[str]]


class Post(NamedTuple):
    employer: str
    title: str
    period: str = ""


def period(start: str, end: str) -> str:
    return f" ({start[:4]}–{end[:4]})" if start or end else ""


def imported_entry(
    entry_id: str,
    names: Iterable[str],
    text: str,
    kind: str,
    facts: Facts,
    posts: Iterable[Post] = (),
) -> Entry:
    """The first name is the entry's, and is empty if there is none. Empty facts are left out."""
    name, *aliases = list(dict.fromkeys(filter(None, map(str.strip, names)))) or [""]
    mixed = [each for each in (name, *aliases) if CHINESE.search(each) and not each.isalpha()]
    aliases += (listed.name for each in mixed for listed in read_name_cell(each))
    aliases = [each for each in dict.fromkeys(aliases) if each != name and len(each) > 1]
    cells = {header: "; ".join(dict.fromkeys(filter(None, each))) for header, each in facts.items()}
    columns = _post_columns(list(dict.fromkeys(posts))) | cells
    filled = tuple((header, value) for header, value in columns.items() if value)
    return Entry(entry_id or content_id(name, text), name, text, tuple(aliases), kind, filled)


def _post_columns(posts: list[Post]) -> dict[str, str]:
    """Two columns pair up in order, so they serve only if every post has both or only employers."""
    employers = "; ".join(post.employer for post in posts)
    if not any(post.title or post.period for post in posts):
        return {"employer": employers}
    if all(post.employer and post.title for post in posts):
        return {"employer": employers, "position": "; ".join(p.title + p.period for p in posts)}
    return {"position": "; ".join(map(_in_words, posts))}


def _in_words(post: Post) -> str:
    employer, title, years = post
    if CHINESE.search(employer + title):
        return f"{employer}{'' if CHINESE.search(title) else ' '}{title}".strip() + years
    return " of ".join(filter(None, (title, employer))) + years
