"""The default engine's two steps."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property

from mingshi.default import clues, model
from mingshi.default.clues import Clues
from mingshi.default.describe import describe_entries, describe_sightings
from mingshi.default.linking.candidates import Candidates
from mingshi.default.linking.readings import readings
from mingshi.default.linking.resolve import Resolution
from mingshi.default.linking.verdict import DEFAULT_THRESHOLD
from mingshi.engine import Profile, Sighting
from mingshi.recognize.tagger import tag
from mingshi.records import Decision, Entity, Entry, Link
from mingshi.weights import manifest

# Raise it with any change to the code behind `describe`.
_CLUES_VERSION = 6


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
        files = (file for name, file in manifest().items() if name != model.SHIPPED_FILE)
        digest = hashlib.sha256("".join(file["sha256"] for file in files).encode())
        return f"default-{_CLUES_VERSION}-{digest.hexdigest()[:16]}"

    def tag(self, texts: Sequence[str]) -> list[list[Entity]]:
        return [tag(text) for text in texts]

    def describe(self, sightings: Sequence[Sighting]) -> list[Profile[Clues]]:
        described = describe_sightings(sightings)
        return [Profile.of(each, *found) for each, found in zip(sightings, described, strict=True)]

    def prepare(self, entries: Sequence[Entry]) -> None:
        describe_entries(entries)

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
