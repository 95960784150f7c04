"""Follow the short names that a document defines: 云杉种业有限公司(以下简称云杉公司)."""

import re
from collections.abc import Iterator

from mingshi.names.finding.hits import Hit

_DEFINITION = re.compile(
    r"(?: ?\((?:[^()\n]{0,30}?[,;])?|,)"
    r"(?:以下均?|下文?)?(?:简称|下称|称)为?:? ?([^(),;。\n]{2,50})"
)
_TERM = re.compile(
    r"[“‘\"]([^”’\"]{2,16})[”’\"]"
    r"|(?:^|(?<=[、或/]))([^“‘\"、或/]{2,12})(?=[、或/]|$)"
)
_ROLE = re.compile(
    r"[本该我]?(?:上市|标的|目标|合资|项目|平台|[子母分总])?"
    r"(?:公司|集团|企业|银?行|[医学]?院|学?校|局|中心|基金|协?会)"
    r"|.方|[原被]告.?|.{2,4}[人方]|.{0,2}股东|大学|委员会|合伙企业"
)
_SHORTEST_OWNER = 4


class DefinitionSpotter:
    """A defined name is a mention of its owner, and of no one else who might be called so."""

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        if not hits or "称" not in folded:
            return hits
        ends: dict[int, list[Hit]] = {}
        for hit in hits:
            if hit.span[1] - hit.span[0] >= _SHORTEST_OWNER:
                ends.setdefault(hit.span[1], []).append(hit)
        owners: dict[str, list[Hit]] = {}
        for definition in _DEFINITION.finditer(folded):
            is_firms = folded.endswith(("公司", "合伙)", "企业"), 0, definition.start())
            if is_firms or definition.start() in ends:
                for term in _terms(definition[1]):
                    owners.setdefault(term, []).extend(ends.get(definition.start(), ()))
        kept = [
            hit
            for hit in hits
            if hit.key == hit.listed or folded[slice(*hit.span)] not in owners
        ]  # fmt: skip
        defined = [
            owner._replace(span=found.span())
            for term, its_owners in owners.items()
            for owner in _widest(its_owners)
            for found in re.finditer(re.escape(term), folded)
        ]
        return [*kept, *defined]


def _terms(listing: str) -> Iterator[str]:
    terms = ((quoted or bare).strip() for quoted, bare in _TERM.findall(listing))
    return (term for term in terms if len(term) > 1 and not _ROLE.fullmatch(term))


def _widest(hits: list[Hit]) -> list[Hit]:
    """A listed name that only ends the name before the brackets owns nothing."""
    widest = max((hit.span[1] - hit.span[0] for hit in hits), default=0)
    return list({hit.listed: hit for hit in hits if hit.span[1] - hit.span[0] == widest}.values())
