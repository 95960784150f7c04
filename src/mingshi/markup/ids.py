"""Ids as readers see them."""

from mingshi.records import CONTENT_ID

_SHOWN = 4


def short_ids(text: str) -> str:
    """Cut the ids that were made from content to a tag, such as #fa24.

    Whole, they tell a reader nothing, and would let a guess at a masked number be checked.
    """
    return CONTENT_ID.sub(lambda found: f"#{found[0][:_SHOWN]}", text)
