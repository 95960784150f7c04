"""Find firms by their short forms, and by registered names that are written a little otherwise."""

import heapq
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import rjieba

from mingshi.names.finding import usage
from mingshi.names.finding.form_index import FormIndex
from mingshi.names.finding.hits import Hit
from mingshi.names.finding.stocks import StockNames
from mingshi.names.finding.wrapped import Unwrapped
from mingshi.names.finding.written import A_PLACE_ADDED, registered_around, widened, without_group
from mingshi.names.firms import LEAST_CHANCE
from mingshi.names.guesses import Kind
from mingshi.names.registered import Firm, closing_place, opening_place
from mingshi.records import Span
from mingshi.text.terms import commonness_of
from mingshi.text.words import is_cut

_WORTH_A_ROW, _A_NAME, _SURE = 0.15, 0.5, 0.85
# The model is taught by stocks' names, so it is not asked about what plainly spells the name out.
_WHOLE, _MOST_OF_IT, _SPELLED_OUT = 0.9, 0.6, 5
# Of a firm whose short name the list gives, the odds of any other.
_ANOTHER_SHORT_NAME = 0.25
_FAR_FETCHED, _LIKELY_FORM = 0.03, 0.25
_RIVAL_SHARE = 0.3
# Two firms with one form are more alike in their claims to it than the model thinks.
_EVENED = 0.6
_FIRMS_WEIGHED = 4
_ONLY_A_STOCK = re.compile(r"st[^ -~]+|[^ -~]+a")
_DISTRICT = re.compile("..[市县区]")
_AFTER_A_BRAND = re.compile(
    "公告|旗下|官方|董事|创始人|ceo|总裁|副总裁|股价|财报|员工|总部|高管|回应|裁员"
    "|(?P<anyone>[今昨近]日|日前|表示|宣布|公布|发布)"
)
_RARE_BRAND = 8
_BRAND_CHANCE, _BRAND_BEARERS = 0.03, 3.0
_PROPER = ("nz", "nr", "nt", "nrt", "nrfg")


class Use(NamedTuple):
    """A short form that a text has for a firm: where it starts, and the name around each start.

    `chance` is that of the form for all the listed firms together, and `share` this one's part.
    `opening` is how many characters of the firm's body the text has.
    """

    firm: int
    form: str
    chance: float
    share: float
    market: int
    starts: list[int]
    spans: list[Span]
    opening: int


class FirmSpotter:
    def __init__(self, firms: Mapping[str, Firm], short_names: Mapping[str, str]) -> None:
        """`short_names` gives, for each listed alias of a firm, the key of its registered name."""
        self._keys, self.firms = list(firms), list(firms.values())
        self._by_key, self._short_names = firms, short_names
        self._has_short_name = set(short_names.values())

    @cached_property
    def index(self) -> FormIndex:
        return FormIndex(self.firms)

    @cached_property
    def _stocks(self) -> StockNames:
        return StockNames(self.firms)

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        market = usage.market_words(folded)
        listed = [each for hit in hits if (each := self._checked(folded, hit, market))]
        taken = [hit.span for hit in listed if hit.listed in self._short_names]
        registered, uses = self.read(folded, market)
        taken += (hit.span for hit in (*listed, *registered) if hit.listed in self._by_key)
        guesses = [*self._short_forms(folded, uses, taken), *self._brands(folded)]
        guesses += self._wrapped(folded, market, listed)
        exact = {hit.span[1] for hit in listed if hit.listed in self._by_key}
        return [*listed, *(hit for hit in registered if hit.span[1] not in exact), *guesses]

    def _wrapped(self, folded: str, market: int, hits: list[Hit]) -> Iterator[Hit]:
        """Read the text again with its lines joined, if a form runs from one into the next."""
        closed = Unwrapped(folded)
        forms = self.index.find(closed.seams()) if closed.joins else ()
        if not any(closed.crosses_a_seam(start, end) for start, end, _ in forms):
            return
        registered, uses = self.read(closed.text, market)
        taken = [hit.span for hit in registered]
        for hit in (*registered, *self._short_forms(closed.text, uses, taken)):
            span = closed.across_a_break(hit.span)
            if span and not any(s <= span[0] and span[1] <= e for _, (s, e), *_ in hits):
                yield hit._replace(span=span)

    def read(self, folded: str, market: int) -> tuple[list[Hit], list[Use]]:
        """Return the registered names that may be listed firms', and the uses of short forms."""
        registered: set[Hit] = set()
        uses: dict[tuple[int, str], Use] = {}
        matches = {match[:2]: match for match in self._stocks.find(folded)} if market else {}
        matches |= {match[:2]: match for match in self.index.find(folded)}
        for start, end, chances in sorted(matches.values(), key=lambda match: match[:2]):
            form, total = folded[start:end], sum(chances.values())
            if _in_latin_word(folded, start, end) or _is_something_else(folded, start, end):
                continue
            if not market and not is_cut(folded, start):
                continue
            for number in self._likeliest(chances, folded, start):
                firm = self.firms[number]
                if written := registered_around(folded, (start, end), firm):
                    if bearers := written.bearers:
                        key = self._keys[number]
                        registered.add(Hit.guessed(Kind.SHORT, key, written.span, bearers))
                elif wide := widened(folded, (start, end), firm):
                    fresh = Use(number, form, total, chances[number] / total, market, [], [], 0)
                    use = uses.setdefault((number, form), fresh)
                    use.starts.append(start)
                    use.spans.append(wide[0])
                    uses[number, form] = use._replace(opening=max(use.opening, wide[1]))
        return sorted(registered), list(uses.values())

    def features(self, folded: str, use: Use) -> list[str]:
        return [
            *usage.form_features(use.form, self.firms[use.firm], use.chance),
            *usage.context_features(folded, use.starts, len(use.form), use.market),
        ]

    def _likeliest(self, chances: dict[int, float], folded: str, start: int) -> list[int]:
        """Of many firms with one form, prefer those whose other words stand around it."""
        if len(chances) <= _FIRMS_WEIGHED:
            return list(chances)
        around = folded[max(start - 5, 0) : start + 16]

        def rank(number: int) -> tuple[int, float, str]:
            firm = self.firms[number]
            near = (firm.body in around) * (1 + (firm.place in around))
            return -near, -round(chances[number], 4), self._keys[number]

        return heapq.nsmallest(_FIRMS_WEIGHED, chances, key=rank)

    def _checked(self, folded: str, hit: Hit, market: int) -> Hit | None:
        """A listed short name is no hit within a subsidiary's name, and may be a sure one."""
        if (firm := self._by_key.get(hit.listed)) and not firm.place:
            # 上海芷澄技术有限公司 is likely a subsidiary of 芷澄技术有限公司.
            place = closing_place(folded, hit.span[0])[0]
            if place not in ("", "中国", firm.seat):
                return Hit.guessed(Kind.SHORT, hit.listed, hit.span, A_PLACE_ADDED)
        if (key := self._short_names.get(hit.listed)) is None:
            return hit
        firm = self._by_key[key]
        if written := registered_around(folded, hit.span, firm):
            return hit if written.bearers else None
        if not widened(folded, hit.span, firm):
            return Hit.guessed(Kind.DOUBTFUL, hit.listed, hit.span, A_PLACE_ADDED)
        if (size := len(hit.listed)) > 2:
            features = usage.form_features(hit.listed, firm, 1)
            features += usage.context_features(folded, hit.span[:1], size, market)
            is_plain = not usage.is_everyday(hit.listed) or usage.acts(folded, hit.span[0], size)
            if is_plain and usage.probability(features) >= _SURE:
                return Hit.guessed(Kind.SHORT, hit.listed, hit.span, 1)
        return hit

    def _short_forms(self, folded: str, uses: list[Use], taken: Sequence[Span]) -> Iterator[Hit]:
        inside = {at for start, end in taken for at in range(start, end)}
        scored = [
            (probability, use)
            for use in uses
            if not inside.issuperset(use.starts)
            and (probability := self._probability(folded, use)) >= _WORTH_A_ROW
        ]
        best: dict[int, tuple[float, Use]] = {}
        for probability, use in sorted(scored, key=lambda each: -each[0]):
            kind, bearers = _rated(folded, use, probability)
            for start, span in zip(use.starts, use.spans, strict=True):
                rivals = (best[at] for at in range(start, start + len(use.form)) if at in best)
                if start in inside or any(
                    other.firm != use.firm and probability < _rival_needs(use, other) * rival
                    for rival, other in rivals
                ):
                    continue
                for at in range(*span):
                    best.setdefault(at, (probability, use))
                yield Hit.guessed(kind, self._keys[use.firm], span, bearers)

    def _probability(self, folded: str, use: Use) -> float:
        firm = self.firms[use.firm]
        odds = _odds(usage.probability(self.features(folded, use))) if _may_be(folded, use) else 0
        if use.market and use.chance > LEAST_CHANCE and _ONLY_A_STOCK.fullmatch(use.form):
            odds = max(odds, _odds(_WHOLE))
        # The market speaks of stocks, and of many that the list may lack.
        if not firm.is_joint_stock and use.chance < _FAR_FETCHED:
            odds = min(odds, _odds(_MOST_OF_IT))
        if self._keys[use.firm] in self._has_short_name:
            odds *= _ANOTHER_SHORT_NAME
        probability = max(odds / (1 + odds) * use.share**_EVENED, spelled_out(folded, use, firm))
        # Whether a firm's likeliest form is only a phrase here, the engine can tell better.
        if probability < _WORTH_A_ROW and use.chance * use.share >= _LIKELY_FORM:
            is_word = rjieba.has_word(use.form) or len(use.form) < 4
            if not is_word and any(usage.is_cut_out(folded, at, 4) for at in use.starts[:4]):
                return _WORTH_A_ROW
        return probability

    def _brands(self, folded: str) -> Iterator[Hit]:
        """Two characters alone are a firm only if they are no word, and do what firms do."""
        cues = list(_AFTER_A_BRAND.finditer(folded, 2))
        words = [folded[cue.start() - 2 : cue.start()] for cue in cues]
        for at, chances in self.index.brands(words) if words else ():
            brand, start, end = words[at], cues[at].start() - 2, cues[at].start()
            is_rare = commonness_of(brand) < _RARE_BRAND
            if cues[at]["anyone"] and not is_rare:
                continue
            number = max(chances, key=lambda number: (chances[number], self._keys[number]))
            is_word = rjieba.has_word(brand) and rjieba.tag(brand)[0][1] not in _PROPER
            before = folded[max(start - 2, 0) : start]
            stands_apart = not before[-1:].isalpha() or before[-1] in "的和与对向据在是为从"
            if (is_rare or chances[number] >= _BRAND_CHANCE) and stands_apart and not is_word:
                bearers = _BRAND_BEARERS * sum(chances.values()) / chances[number]
                yield Hit.guessed(Kind.DOUBTFUL, self._keys[number], (start, end), bearers)


def _may_be(folded: str, use: Use) -> bool:
    """A long list has many a far-fetched form that is a common phrase. They are not weighed."""
    return bool(use.market) or use.chance * use.share >= _FAR_FETCHED or _is_plain(folded, use)


def _is_plain(folded: str, use: Use) -> bool:
    """Whether the text plainly has a firm's name here, whichever firm's it is."""
    return use.form not in usage.trade_words() and (
        not usage.is_everyday(use.form)
        or any(usage.acts(folded, start, len(use.form)) for start in use.starts)
        or any(end - start > len(use.form) + 1 for start, end in use.spans)
    )


def _is_a_phrase(folded: str, use: Use) -> bool:
    """Whether the form is ordinary words, as 避暑旅游 is, and nothing shows it to be a firm."""
    if use.market or any(usage.acts(folded, start, end - start) for start, end in use.spans):
        return False
    return all(usage.is_ordinary(folded[start:end]) for start, end in use.spans)


def _rated(folded: str, use: Use, probability: float) -> tuple[Kind, float]:
    """The engine judges whether a doubtful use is a name, so its bearers assume that it is."""
    if probability >= _A_NAME and _is_plain(folded, use) and not _is_a_phrase(folded, use):
        return Kind.SHORT, 1 if probability >= _SURE else 1 / probability
    return Kind.DOUBTFUL, 1 / min(max(probability, use.chance * use.share), _A_NAME)


def spelled_out(folded: str, use: Use, firm: Firm) -> float:
    """Return the probability that is due to a use which has much of the name, or else 0."""
    size = max(end - start for start, end in use.spans)
    has_place = bool(firm.place) and any(folded.startswith(firm.place, at) for at, _ in use.spans)
    is_a_place = opening_place(firm.body)[1] == len(without_group(firm.body))
    is_whole = use.opening >= len(without_group(firm.body))
    if usage.is_brandless(firm):
        return _MOST_OF_IT if is_whole and has_place and size > _SPELLED_OUT else 0
    if is_whole and size >= _SPELLED_OUT and (has_place or use.opening > 2) and not is_a_place:
        return _WHOLE
    is_most = use.opening >= _SPELLED_OUT - has_place and not usage.is_everyday(firm.body[:2])
    return _MOST_OF_IT if is_most else 0


def _rival_needs(use: Use, other: Use) -> float:
    """Of two readings of one place, the weaker is kept more readily if the form is the same."""
    return _RIVAL_SHARE if use.form == other.form else 1 - _RIVAL_SHARE


def _odds(probability: float) -> float:
    return probability / max(1 - probability, 1e-6)


def _is_something_else(folded: str, start: int, end: int) -> bool:
    """A division is no firm, and the letter in A股 or A轮 ends no stock's name."""
    if folded[end - 1] in "ab" and folded.startswith(tuple("股类级轮区座栋"), end):
        return True
    return opening_place(folded, start)[1] >= end or bool(_DISTRICT.fullmatch(folded, start, end))


def _in_latin_word(folded: str, start: int, end: int) -> bool:
    edges = folded[max(start - 1, 0) : start + 1] if start else "", folded[end - 1 : end + 1]
    return any(len(edge) == 2 and edge.isascii() and edge.isalpha() for edge in edges)
