"""Dates as people write them, each read as the range of days that it may mean."""

import datetime
import re
from functools import lru_cache

from mingshi.facts.record import Days
from mingshi.text.fold import fold

YEAR = 10_000
# A document with no date is taken to be of these years, and nothing that follows from it is sure.
UNDATED: Days = (20000101, 20301231)
_ROC_YEAR_ZERO = 1911
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?<![a-z])({'|'.join(_MONTHS)})[a-z]*\.?"
_DIGITS = dict(
    zip("〇零○o一二两三四五六七八九", (0, 0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True)
)
_NUMBER = r"[\d〇零○一二三四五六七八九十百]"
_AD = r"(?<!\d)(1\d{3}|20\d\d)"
# A date in running text, with no groups of its own.
IN_PROSE = (
    rf"(?:(?:民国 ?{_NUMBER}{{1,4}}|(?<!\d)(?:1\d{{3}}|20\d\d|\d\d(?=年(?:次|出?生)))"
    rf"|[一二]{_NUMBER}{{3}}) ?年"
    rf"(?:农历)?(?: ?{_NUMBER}{{1,2}} ?月(?: ?{_NUMBER}{{1,3}} ?[日号])?)?"
    r"|(?<!\d)(?:1\d{3}|20\d\d)[./-]\d\d?(?:[./-]\d\d?)?(?!\d))"
)
_CHINESE = re.compile(
    rf"(民国 ?)?([\d〇零○o一二三四五六七八九十百]{{1,4}}) ?年(代)?"
    rf"(?: ?({_NUMBER}{{1,2}}) ?月?(?: ?({_NUMBER}{{1,3}}))?)?"
)
_YEAR_FIRST = re.compile(rf"{_AD}([./ -]) ?(\d\d?)(?:[./ -] ?(\d\d?))?(?!\d)")
_ROC = re.compile(
    r"(?:民国 ?(?=\d)|(?<![\d./-])(?=[01]\d\d))(\d{2,3})[./-](\d\d?)[./-](\d\d?)(?!\d)"
)
_YEAR_LAST = re.compile(rf"(?<!\d)(\d\d?)[./-](?:(\d\d?)[./-])?{_AD}(?!\d)")
_NAMED_MONTH = re.compile(
    rf"(?:(?<!\d)(\d\d?)(?:st|nd|rd|th)?[ -]*)?{_MONTH}[ -]*"
    rf"(?:(\d\d?)(?:st|nd|rd|th)?[, ]+)?,? ?{_AD}"
)
_SHORT_YEAR = re.compile(rf"(?:(\d\d?)[ -])?{_MONTH}[ -](\d\d)")
_PACKED = re.compile(rf"{_AD}(\d\d)(?:(\d\d)(?:\d{{4}}|\d{{6}})?)?(?!\d)")
_YEARS = re.compile(rf"{_AD}(?:[^\d;]{{1,5}}{_AD})?(?!\d)")
_BEFORE_OUR_ERA = re.compile(r"元前|^前|^-\d|\bb\.?c")
_ROUGHLY = re.compile(r"约|前后|左右|circa|approx|\bc\.|\?")
_EXCEL_DAY_ZERO, _UNIX_DAY_ZERO = datetime.date(1899, 12, 30), datetime.date(1970, 1, 1)


def number(written: str) -> int:
    """Read 34, 三十四 or 一九六五."""
    if written.isdecimal():
        return int(written)
    total = run = 0
    for char in written.replace("廿", "二十").replace("卅", "三十"):
        if char in "十百":
            total, run = total + (run or 1) * (10 if char == "十" else 100), 0
        else:
            run = run * 10 + (int(char) if char.isdecimal() else _DIGITS[char])
    return total + run


def days(year: int, month: int = 0, day: int = 0) -> Days:
    """A month or a day that cannot be, as 00, is left open."""
    if not 1 <= month <= 12:
        return years(year, year)
    start = year * YEAR + month * 100
    return (start + day,) * 2 if 1 <= day <= 31 else (start + 1, start + 31)


def years(first: int, last: int) -> Days:
    return first * YEAR + 101, last * YEAR + 1231


def gap(first: Days, second: Days) -> float:
    """Return about how many years lie between two ranges: 0 if they overlap."""
    return max(_in_years(max(first[0], second[0])) - _in_years(min(first[1], second[1])), 0)


def _in_years(day: int) -> float:
    return day // YEAR + (day // 100 % 100 + day % 100 / 31) / 12


def born_at_age(youngest: int, oldest: int, on: Days | None) -> Days:
    """Ages are also counted from one at birth, which adds a year."""
    first, last = on or UNDATED
    return first - (oldest + 1) * YEAR, last - (youngest - 1) * YEAR


@lru_cache(maxsize=4096)
def read_date(written: str) -> Days | None:
    """Return the days that a cell or a phrase may mean, or None if it holds no date."""
    text = fold(written[:60]).strip()
    found = None if _BEFORE_OUR_ERA.search(text) else _counted(text) or _spelled(text)
    if found and _ROUGHLY.search(text):
        return years(found[0] // YEAR - 2, found[1] // YEAR + 2)
    return found


def _counted(text: str) -> Days | None:
    """Read Excel's count of days, Unix time, or a packed date of the Republic of China."""
    if not text.isdecimal():
        return None
    if len(text) == 7 and text[0] in "01":
        return days(_ROC_YEAR_ZERO + int(text[:3]), int(text[3:5]), int(text[5:]))
    if len(text) == 5:
        date = _EXCEL_DAY_ZERO + datetime.timedelta(int(text))
    elif len(text) in (10, 13) and text[0] == "1":
        date = _UNIX_DAY_ZERO + datetime.timedelta(seconds=int(text[:10]))
    else:
        return None
    return days(date.year, date.month, date.day)


def _spelled(text: str) -> Days | None:
    if found := _CHINESE.search(text.replace("农历", "")):
        roc, year, decade, month, day = found.groups()
        is_roc = roc or "年次" in text or 100 <= number(year) <= 130
        year = number(year) + _ROC_YEAR_ZERO * bool(is_roc)
        if year < 100:  # 65年 is 1965 on the mainland, and 1976 in Taiwan.
            return years(1900 + year, _ROC_YEAR_ZERO + year) if year > 30 else None
        if decade:
            return years(year, year + 9)
        if "农历" in text:  # The lunar year ends as late as February.
            return days(year)[0], days(year + 1, 2)[1]
        return days(year, *(number(part) for part in (month, day) if part))
    if found := _ROC.search(text):
        return days(_ROC_YEAR_ZERO + int(found[1]), int(found[2]), int(found[3]))
    if found := _NAMED_MONTH.search(text):
        return days(int(found[4]), _MONTHS.index(found[2]) + 1, int(found[1] or found[3] or 0))
    if found := _SHORT_YEAR.fullmatch(text):  # Excel's 03-Feb-82, with its rule for the century.
        year = int(found[3]) + (2000 if int(found[3]) < 30 else 1900)
        return days(year, _MONTHS.index(found[2]) + 1, int(found[1] or 0))
    if found := _YEAR_LAST.search(text):
        first, second, year = int(found[1]), int(found[2] or 0), int(found[3])
        orders = ((first, second), (second, first))
        readings = [days(year, month, day) for month, day in orders if 1 <= month <= 12]
        return (min(readings)[0], max(readings)[1]) if readings else days(year)
    if found := _YEAR_FIRST.search(text):
        if found[0][4:] == ".1":  # A spreadsheet drops the zero of 1965.10.
            return days(int(found[1]), 1)[0], days(int(found[1]), 10)[1]
        return days(int(found[1]), int(found[3]), int(found[4] or 0))
    if found := _PACKED.search(text):
        return days(int(found[1]), int(found[2]), int(found[3] or 0))
    if found := _YEARS.search(text):
        return years(*sorted((int(found[1]), int(found[2] or found[1]))))
    return None


_PERIOD = re.compile(
    rf"({IN_PROSE}|{_AD}) ?(?:(?:[—~至到-]+|起至) ?(?:({IN_PROSE}|{_AD})|(今)|(?=\)))"
    "|(起|以来|开始))"
)


def read_period(folded: str) -> Days | None:
    """Return the first stretch of time in a text, as 1998—2002 or 2016年起."""
    found = _PERIOD.search(folded)
    if not found or not (first := read_date(found[1])):
        return None
    last = read_date(found[3]) if found[3] else None
    return first[0], (last or UNDATED)[1]
