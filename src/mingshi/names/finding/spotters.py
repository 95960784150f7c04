"""The finders that a knowledge base calls for."""

from collections.abc import Mapping, Sequence

from mingshi.names.finding.by_surname import PartialNameSpotter
from mingshi.names.finding.codes import CodeSpotter
from mingshi.names.finding.definitions import DefinitionSpotter
from mingshi.names.finding.firms import FirmSpotter
from mingshi.names.finding.hidden import MaskedRoll, masked_entries
from mingshi.names.finding.hits import Spotter
from mingshi.names.finding.institutions import InstitutionSpotter
from mingshi.names.finding.masks import MaskSpotter
from mingshi.names.finding.nicknames import NicknameSpotter
from mingshi.names.finding.parts import PartSpotter, name_parts
from mingshi.names.finding.roll import Roll, chinese_name
from mingshi.names.institutions import ENDINGS, parse_institution
from mingshi.names.known_as import known_as
from mingshi.names.latin.in_characters import CharacterSpotter, names_to_sound_out
from mingshi.names.latin.in_letters import LetterSpotter
from mingshi.names.latin.organisations import OrganisationSpotter, names_to_translate
from mingshi.names.latin.partial import partial_name
from mingshi.names.latin.roll import LatinRoll
from mingshi.names.plain import plain_names
from mingshi.names.registered import Firm, parse_firm
from mingshi.records import Entry
from mingshi.text.fold import name_key

_LONGEST_PERSONAL_NAME = 3


def spotters(listed: Mapping[str, str], entries: Sequence[Entry]) -> list[Spotter]:
    """`listed` has each name and alias by its key. A spotter sees the hits of those before it."""
    long_keys = [key for key in listed if len(key) > _LONGEST_PERSONAL_NAME]
    firms = {key: firm for key in long_keys if (firm := parse_firm(key))}
    institutions = {
        key: institution
        for key in long_keys
        if (institution := parse_institution(key) if key[-1] in ENDINGS else None)
        or "银行" in key
        or known_as(key)
        or plain_names(key)
    }
    # A large list is mostly of people with no other name, who need none of what follows.
    others = [
        entry
        for entry in entries
        if len(entry.name) > _LONGEST_PERSONAL_NAME or entry.aliases or "代码" in entry.text
    ]
    in_parts = [
        (name, entry)
        for entry in others
        for name in (entry.name, *entry.aliases)
        if not name.isalpha() and name_parts(name) and not parse_firm(name_key(name))
    ]
    codes = CodeSpotter(others)
    nicknames = NicknameSpotter(entries)
    romanised = [(name, entry) for entry in others for name in names_to_sound_out(entry)]
    only_in_letters = [(name, entry) for name, entry in romanised if not chinese_name(entry)]
    partial = [(name, entry) for name, entry in only_in_letters if partial_name(name)]
    in_english = [name for entry in others for name in names_to_translate(entry)]
    masked = masked_entries(entries)
    has_people = len(listed) > len(firms)
    chosen = [
        FirmSpotter(firms, _short_names(others, firms)) if firms else None,
        InstitutionSpotter(institutions) if institutions else None,
        DefinitionSpotter() if firms or institutions else None,
        codes if codes.owners else None,
        PartSpotter(in_parts) if in_parts else None,
        nicknames if nicknames.bearers else None,
        CharacterSpotter([name for name, _ in romanised]) if romanised else None,
        PartialNameSpotter(LatinRoll(partial)) if partial else None,
        PartialNameSpotter(MaskedRoll(masked)) if masked else None,
        OrganisationSpotter(in_english) if in_english else None,
        LetterSpotter(listed) if has_people else None,
        MaskSpotter(listed, Roll(entries), LatinRoll(only_in_letters)) if has_people else None,
    ]
    return [spotter for spotter in chosen if spotter]


def _short_names(entries: Sequence[Entry], firms: Mapping[str, Firm]) -> dict[str, str]:
    """Return, for each alias of a firm that is listed by its registered name, that name's key."""
    return {
        alias: key
        for entry in entries
        if entry.aliases and (key := name_key(entry.name)) in firms
        for alias in map(name_key, entry.aliases)
        if alias not in firms and not alias.isascii()
    }
