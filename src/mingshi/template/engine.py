"""Section 7: the workflow. A name that is no entity is Other; the rest is linked, or Out."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from typing import NamedTuple

from mingshi.engine import Profile, Sighting
from mingshi.names.guesses import listed_key
from mingshi.names.spellings import spellings
from mingshi.records import OTHER, OUT, Candidate, Decision, Entity, Entry, Evidence, Kind, Link
from mingshi.template.confidence import candidates, evidence, link_signs, name_signs, probabilities
from mingshi.template.keywords import with_keywords
from mingshi.template.model import SHORT_TEXT, Model, Term, build_model, entry_model, other_names
from mingshi.template.ner import CRF_FILE, Analysis, analyse
from mingshi.template.out import Clusters, summary
from mingshi.template.parameters import read_parameters, variant_name
from mingshi.template.similarity import Measure
from mingshi.template.variants import Matcher, read_cilin
from mingshi.text.fold import name_key

# Raise it with any change to what `describe` returns.
_CLUES_VERSION = 2
_REVIEW_BELOW = 0.7


class Clues(NamedTuple):
    """`margin` is the CRF's lead for an entity at the best mention, or None with no mention."""

    is_entity: bool
    margin: float | None
    model: Model


class TemplateEngine:
    """The system of Zong, Wong and Chao (2012).

    `names` are the KB's names, for the segmenter's user dictionary. `cilin` is the path of a
    Tongyici Cilin file, whose synonyms then match. `distance` weights words by their nearness to
    the name. `cosine` replaces equation 2. `threshold` links from that probability, in place of
    the fitted threshold on the similarity.
    """

    def __init__(
        self,
        names: Iterable[str] = (),
        *,
        cilin: str | os.PathLike[str] | None = None,
        distance: bool = False,
        cosine: bool = False,
        threshold: float | None = None,
    ) -> None:
        names = [names] if isinstance(names, str) else names
        self._names = frozenset(filter(None, map(name_key, names)))
        self._threshold = threshold
        self._parameters = read_parameters(
            variant_name(cilin=cilin is not None, distance=distance, cosine=cosine)
        )
        self._matcher = Matcher({} if cilin is None else read_cilin(cilin), distance)
        self._measure = Measure(self._parameters.weights, cosine)

    @cached_property
    def fingerprint(self) -> str:
        settings = json.dumps([_CLUES_VERSION, version("rjieba"), sorted(self._names)]).encode()
        digest = hashlib.blake2b(settings + CRF_FILE.read_bytes(), digest_size=8)
        return f"template-{digest.hexdigest()}"

    def tag(self, texts: Sequence[str]) -> list[list[Entity]]:
        return [analysis.entities for analysis in analyse(texts, self._names)]

    def describe(self, sightings: Sequence[Sighting]) -> list[Profile[Clues]]:
        texts = list(dict.fromkeys(sighting.document.body for sighting in sightings))
        analyses = dict(zip(texts, analyse(texts, self._names), strict=True))
        return [_profile(sighting, analyses[sighting.document.body]) for sighting in sightings]

    def entry_models(
        self, name: str, entries: Sequence[Entry], documents: Sequence[Model]
    ) -> list[Model]:
        """Return the models of one name's entries, with keywords that suit its documents."""
        descriptions = analyse([entry.description for entry in entries], self._names)
        models = [
            entry_model(description, name, spellings(entry))
            for entry, description in zip(entries, descriptions, strict=True)
        ]
        return with_keywords(models, documents)

    def prepare(self, entries: Sequence[Entry]) -> None:
        """Batches gain this engine nothing."""

    def resolve(
        self,
        profiles: Sequence[Profile[Clues]],
        entries: Sequence[Entry],
        decisions: Sequence[Decision],
    ) -> list[Link]:
        if not profiles:
            return []
        documents = [profile.clues.model for profile in profiles]
        models = self.entry_models(profiles[0].name, entries, documents)
        links = [self._classify(profile, entries, models) for profile in profiles]
        rulings = {decision.doc: decision for decision in decisions}
        keys = self._cluster(links, documents, [rulings.get(p.doc) for p in profiles])
        members: dict[str, list[Model]] = {}
        for index, key in keys.items():
            members.setdefault(key, []).append(documents[index])
        summaries = {key: summary(cluster) for key, cluster in members.items()}
        for index, key in keys.items():
            if links[index].kind == "out":
                links[index] = replace(links[index], label=key, description=summaries[key])
        return links

    def _classify(
        self, profile: Profile[Clues], entries: Sequence[Entry], models: Sequence[Model]
    ) -> Link:
        is_entity, margin, document = profile.clues
        if margin is None:
            return profile.link("other", OTHER, 1.0, candidates=(Candidate(OTHER, 1.0),))
        fitted = self._parameters
        named, unnamed = probabilities(name_signs(is_entity, margin), fitted.name_odds)
        kind: Kind = "out"
        label, chance, chances = OUT, named, [named]
        reasons: tuple[Evidence, ...] = ()
        if entries:
            comparisons = self._measure.compare_all(document, self._matcher, models, fitted.penalty)
            best = self._measure.best(comparisons)
            is_linked = comparisons[best].similarity > fitted.threshold
            signs = link_signs([each.similarity for each in comparisons], best, is_linked)
            chances = [named * share for share in probabilities(signs, fitted.link_odds)]
            if self._threshold is not None:
                is_linked = chances[best] >= self._threshold
            if is_linked:
                kind, label = "entity", entries[best].id
            chance = chances[best if is_linked else -1]
            # What an Out document shares with the nearest entry counts against its label.
            reasons = evidence(comparisons[best], fitted.link_odds[0] * (1 if is_linked else -1))
        if not is_entity:
            kind, label, chance, reasons = "other", OTHER, unnamed, ()

        labels = [*(entry.id for entry in entries), OUT, OTHER]
        # Where there was next to nothing to match, no match does not mean someone else.
        is_blind = kind == "out" and (len(document) < SHORT_TEXT or not all(models))
        return profile.link(
            kind,
            label,
            chance,
            review=chance < _REVIEW_BELOW or is_blind,
            evidence=reasons,
            candidates=candidates(labels, [*chances, unnamed]),
        )

    def _cluster(
        self, links: list[Link], documents: list[Model], rulings: list[Decision | None]
    ) -> dict[int, str]:
        """Return the cluster of each Out document, by its index. People's clusters come first."""
        fitted = self._parameters
        clusters = Clusters(self._measure, self._matcher, fitted.out_penalty, fitted.out_threshold)
        keys = {}
        for index, ruling in enumerate(rulings):
            if ruling and ruling.kind == "out":
                keys[index] = ruling.label
                clusters.merge(ruling.label, documents[index])
        for index, link in enumerate(links):
            if link.kind == "out" and not rulings[index]:
                keys[index] = clusters.place(documents[index])
        return keys

    def encode(self, clues: Clues) -> bytes:
        terms = [(word, *term) for word, term in clues.model.items()]
        return json.dumps([clues.is_entity, clues.margin, terms]).encode()

    def decode(self, data: bytes) -> Clues:
        is_entity, margin, terms = json.loads(data)
        return Clues(is_entity, margin, {word: Term(*term) for word, *term in terms})


def _profile(sighting: Sighting, analysis: Analysis) -> Profile[Clues]:
    mentions = [span for span in sighting.spans if analysis.is_entity(span)]
    margins = (float(analysis.margins[start:end].min()) for start, end in sighting.spans)
    spelled = (
        (listed_key(key), start, analysis.text[start:end])
        for key, (start, end) in zip(sighting.keys, sighting.spans, strict=True)
    )
    model = build_model(analysis, mentions or sighting.spans) | other_names(sighting.name, spelled)
    clues = Clues(bool(mentions), max(margins, default=None), model)
    return Profile.of(sighting, mentions or sighting.spans, clues)
