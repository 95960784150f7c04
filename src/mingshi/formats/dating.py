"""The date of a file that is one document, and so has no column for it."""

import datetime
import re
from pathlib import PurePosixPath

from mingshi.facts.dates import YEAR, read_date
from mingshi.text.fold import fold

_NUMERAL = "[〇零○一二三四五六七八九十]"
_DAY = (
    r"((?:19|20)\d\d(?:[-./_]\d\d?[-./_]\d\d?|\d{4})(?![\da-z])"
    rf"|(?:\d{{4}}|{_NUMERAL}{{4}}) ?年 ?\w\w?\w? ?月 ?\w\w?\w? ?[日号])"
)
_DATE_LINE = re.compile(
    rf"(?:(?:发布)?(?:日期|时间) ?: ?)?{_DAY}[ ,(]*(?:(?:星期|周)\w\)? *)?(?:\d\d?:\d\d(?::\d\d)?)?"
)
# Further on in a name, a date may as well be someone's birthday.
_DATED_NAME = re.compile(_DAY)
_OPENING = 200


def date_of_file(name: str, text: str) -> str:
    """Return the day that is the text's first line, or else begins the file's name."""
    line = next(iter(text[:_OPENING].strip().splitlines()), "")
    found = _DATE_LINE.fullmatch(fold(line).strip())
    return _day(found) or _day(_DATED_NAME.match(fold(PurePosixPath(name).name)))


def _day(found: re.Match[str] | None) -> str:
    days = read_date(found[1].replace("_", "-")) if found else None
    if not days or days[0] != days[1]:
        return ""
    try:
        return datetime.date(days[0] // YEAR, days[0] // 100 % 100, days[0] % 100).isoformat()
    except ValueError:
        return ""
