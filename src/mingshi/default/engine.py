"""The default engine's two steps."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property

from mingshi.default import business, clues, encoder, model
from mingshi.default.candidates import Candidates
from mingshi.default.clues import Clues
from mingshi.default.describe import describe_sightings
from mingshi.default.readings import readings
from mingshi.default.resolve import Resolution
from mingshi.default.verdict import DEFAULT_THRESHOLD
from mingshi.engine import Profile, Sighting
from mingshi.recognize import network
from mingshi.recognize.tagger import tag
from mingshi.records import Decision, Entity, Entry, Link
from mingshi.weights import WEIGHTS

# Raise it with any change to the code behind `describe`.
_CLUES_VERSION = 2
_CLUES_FILES = (
    network.FILENAME,
    network.DICTIONARY,
    encoder.FILENAME,
    encoder.TABLES,
    "commonness.npz",
    "lexicon.json",
    business.FILENAME,
    "script.txt",
)


class DefaultEngine:
    encode, decode = staticmethod(clues.encode), staticmethod(clues.decode)

    def __init__(
        self,
        adapted: str | os.PathLike[str] | None = None,
        alone: bool = False,
        threshold: float | None = None,
    ) -> None:
        self.model = model.shipped() if adapted is None else model.load(adapted)
        self._alone = alone
        self._threshold = DEFAULT_THRESHOLD if threshold is None else threshold

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for name in _CLUES_FILES:
            digest.update((WEIGHTS / name).read_bytes())
        return f"default-{_CLUES_VERSION}-{digest.hexdigest()[:16]}"

    def tag(self, texts: Sequence[str]) -> list[list[Entity]]:
        return [tag(text) for text in texts]

    def describe(self, sightings: Sequence[Sighting]) -> list[Profile[Clues]]:
        described = describe_sightings(sightings)
        return [Profile.of(each, *found) for each, found in zip(sightings, described, strict=True)]

    def resolve(
        self,
        profiles: Sequence[Profile[Clues]],
        entries: Sequence[Entry],
        decisions: Sequence[Decision],
    ) -> list[Link]:
        candidates = Candidates(entries, self.model)
        ruled_apart = {decision.doc for decision in decisions if decision.bearer}
        read = readings(profiles, candidates, ruled_apart)
        return Resolution(read, candidates, decisions, self._threshold, self._alone).links()
