"""Read gender, life dates and rank from folded text, and judge how rare a name is."""

import re

from mingshi.text.lexicon import lexicon

_FEMALE = re.compile("她|女(?![儿婿友神排足篮])|夫人|小姐|妻子|太太|姑娘|阿姨|奶奶|影后|天后")
_MALE = re.compile("(?<![其吉])他(?![们人])|男(?![友神排足篮])|先生|丈夫|小伙|大叔|爷爷|影帝")
_YEAR = r"(?<!\d)(1\d{3}|20\d\d|[1-9]\d\d(?=年))"
_DAY = r"年?(?:[\d.月日 ]{0,8})"
_LIFE = re.compile(rf"\([^()]{{0,30}}?{_YEAR}{_DAY}[-—~]+ ?(?:{_YEAR})?")
_BORN = re.compile(rf"{_YEAR}{_DAY},?出?生(?!产)|(?:生于|出生(?:日期|年份|年月)?:?){_YEAR}")
_DIED = re.compile(rf"{_YEAR}年[^。年]{{0,24}}?(?:逝世|去世|病逝|辞世|牺牲)|卒于{_YEAR}")
_DYNASTIES = {
    "先秦|春秋时|战国时|秦朝|[东西]汉|汉[代朝]|三国时": 250,
    "[东西]晋|南北朝|[南北]朝|隋[代朝]|唐[代朝]|五代": 900,
    "[南北]宋|宋[代朝]|元[代朝末]": 1350,
    "明[代朝末]": 1640,
    "清[代朝末]|晚清": 1900,
}
_DYNASTY = re.compile("|".join(f"({names})" for names in _DYNASTIES))
_STUDIES = re.compile("研究|学者|专家|教授|饰演|主演|当代|现代")
_AGE = re.compile(r"(?<!\d)(\d\d)岁")
_MODERN_YEAR = re.compile(r"(?<!\d)(19[5-9]\d|20[0-4]\d)(?=[年./-]|$)")
ACTS = re.compile(r"[^。\n]{0,14}?(?:表示|告诉|采访|出席|主持|致辞|亮相|发布会)")
_RANKS = (
    "村[支委民主党]|社区|[乡镇][长党]|科长",
    "县[长委政]|区[长委政]|处长",
    "市[长委政人]|州[长委]|[厅司]长",
    "省[长委政人]|自治区|[^支]部长|部党组",
    "总理|总统|首相|国务委员|政治局|委员长|国家副?主席|全国政协副?主席",
)
_RANK = re.compile("|".join(f"({posts})" for posts in _RANKS))
_RARE_CHARACTER = 10.0


def gender(text: str) -> float:
    """Return up to 1 for a woman, down to -1 for a man, and 0 if the text does not say."""
    female, male = len(_FEMALE.findall(text)), len(_MALE.findall(text))
    return (female - male) / max(female + male, 1)


def life(description: str) -> tuple[int, int]:
    """Return the years of birth and of death that an entry gives, or 0."""
    born, died = (_first_year(pattern, description) for pattern in (_BORN, _DIED))
    if dates := _LIFE.search(description, 0, 90):
        return int(dates[1]), int(dates[2] or died)
    if not born and not died:
        dynasty = _DYNASTY.search(description, 0, 50)
        if dynasty and not _STUDIES.search(description, 0, 80):
            return 0, list(_DYNASTIES.values())[(dynasty.lastindex or 1) - 1]
    return born, died


def born_by_age(text: str, year: int) -> int:
    if age := _AGE.search(text):
        return year and year - int(age[1])
    return _first_year(_BORN, text)


def year_written(date: str, text: str) -> int:
    """Return the document's year: its date's, or else the latest that it mentions."""
    years = _MODERN_YEAR.findall(date) or _MODERN_YEAR.findall(text)
    return min(max(map(int, years), default=0), 2030)


def rank(text: str) -> int:
    """Return the highest public post named: 1 in a village, up to 5 at the top of a state."""
    return max((found.lastindex or 0 for found in _RANK.finditer(text)), default=0)


def name_rarity(key: str) -> float:
    """Return the negative logarithm of the share of people who bear a Chinese name."""
    surnames, given = lexicon()["surnames"], lexicon()["given"]
    rest = sum(float(given.get(char, _RARE_CHARACTER)) for char in key[1:3])
    return float(surnames.get(key[0], _RARE_CHARACTER)) + rest


def _first_year(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.search(text)
    return int(found[1] or found[2]) if found else 0
