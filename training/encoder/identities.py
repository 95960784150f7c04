"""Gather views of one bearer: articles with the same rare name, and entries that describe it."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from mingshi.default.views import MASK, entry_view, mention_view
from mingshi.recognize.tagger import tag
from mingshi.records import Span
from mingshi.text.fold import fold, from_codes, to_codes
from mingshi.text.sentences import SENTENCE
from training import corpus, people

_MOST_MENTIONS = 16
_POST = re.compile(r"[\w]{2,22}(?:长|记|员|授|师|席|任|理|家|手|士|事|官|练|帅|使|裁|监|锋|卫)$")


@dataclass
class Identity:
    name: str
    mentions: list[str] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)
    posts: list[tuple[int, str]] = field(default_factory=list)
    described: bool = False
    decoys: list[str] | None = None


def occurrences(name: str, folded: str) -> list[Span]:
    return [found.span() for found in re.finditer(re.escape(name), folded)]


def as_entry(name: str, text: str) -> str:
    name, folded = fold(name), fold(f"{name},{text}")
    return from_codes(entry_view(to_codes(folded), occurrences(name, folded)).codes)


def as_mention(name: str, folded: str) -> str:
    return from_codes(mention_view(to_codes(folded), occurrences(name, folded)).codes)


def _sightings(article: dict[str, Any], known: frozenset[str]) -> list[tuple[str, str, str]]:
    """Return the name, the view and the post written before it, for an article's names."""
    rng, folded = random.Random(article["id"]), fold(article["text"])
    names = {}
    for entity in tag(folded):
        last = re.split("[·-]", entity.text)[-1]
        if entity.text in known:
            names[entity.text] = entity.text
        elif entity.type == "PER" and len(last) >= 2 and not last.isascii():
            names.setdefault(last, rng.choice((last, entity.text)))
        elif 2 <= len(entity.text) <= 4 and rng.random() < 0.04:
            names[entity.text] = entity.text
    names.update({work: work for work in re.findall("《(.{2,6}?)》", folded) if work in known})
    found = []
    for name, written in rng.sample(sorted(names.items()), min(len(names), 25)):
        start = folded.index(written)
        post = _POST.search(folded[max(0, start - 24) : start])
        text = folded.replace(written, name)
        if rng.random() < 0.15:
            text = rng.choice([line for line in SENTENCE.findall(text) if name in line] or [text])
        found.append((name, as_mention(name, text), post[0] if post else ""))
    return found


def _crops(name: str, text: str, rng: random.Random) -> Iterator[str]:
    """Yield an entry whole, and cut down as users' entries often are."""
    yield as_entry(name, text)
    sentences = SENTENCE.findall(fold(text))
    if len(sentences) > 1:
        yield as_entry(name, "。".join(rng.sample(sentences, (len(sentences) + 1) // 2)))
    if post := re.search("[现曾]任([^,。;、]{4,30})", fold(text)):
        yield as_entry(name, post[1])


def gather(data: Path) -> list[Identity]:
    rng, split = random.Random(0), people.Split(data)
    biographies = list(corpus.records(data / "train/biographies.jsonl.xz"))
    short = list(corpus.records(data / "train/short-entries.jsonl.xz"))
    written = {row["name"]: row for row in corpus.labelled("entries")}
    matches = {fold(biographies[n]["name"]): docs for n, docs in people.biography_matches().items()}

    seen: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    articles = list(corpus.news(data))
    with ProcessPoolExecutor() as pool:
        read = partial(_sightings, known=frozenset([*written, *matches]))
        for article, found in zip(articles, pool.map(read, articles, chunksize=500), strict=True):
            for name, view, post in found:
                seen[name].append((article["id"], view, post))

    texts = defaultdict(list)
    for row in biographies:
        texts[fold(row["name"])].append(row["text"])
    for name, row in written.items():
        texts[name] += [row["long"], row["short"]]

    identities = []
    for name in filter(split.usable, sorted({*seen, *texts})):
        sightings, checked = seen[name], matches.get(name)
        # One namesake among the checked articles makes the unchecked ones doubtful.
        if checked and (set(checked.values()) != {"same"} or len(name) < 3):
            sightings = [each for each in sightings if checked.get(each[0]) == "same"]
        elif name not in written and not checked and (len(name) < 3 or texts[name]):
            sightings = sightings[:1] * (not texts[name])
        identity = _identity(name, sightings, rng)
        for text in filter(None, texts[name] if len(name) > 2 else texts[name][:2]):
            identity.entries += _crops(name, text, rng)
        identity.described = bool(identity.mentions and identity.entries)
        identities.append(identity if identity.mentions else _from_own_text(identity, rng))
    sentences = {int(line): sentence for line, _, sentence in corpus.table("sentences")}
    for line, row in enumerate(short):
        if split.usable(row["name"]):
            mentions = [as_mention("某某", fold(sentences[line]))] if line in sentences else []
            identities.append(Identity(row["name"], mentions, [as_entry(row["name"], row["text"])]))
    return [identity for identity in identities if identity.mentions or identity.entries]


def firms(data: Path) -> Iterator[Identity]:
    """Yield listed firms, whose decoys are other uses of their short names."""
    folder = data / "train/companies"
    found = {
        row["name"]: Identity(row["name"], entries=[as_entry(row["name"], row["text"])], decoys=[])
        for row in corpus.records(folder / "kb.jsonl")
    }
    for document, name, label in corpus.pairs(folder):
        if fold(name) in (text := fold(document["text"])):
            views = found[name].decoys if label == "No" else found[name].mentions
            views.append(as_mention(fold(name), text))
    return iter(found.values())


def _identity(name: str, sightings: list[tuple[str, str, str]], rng: random.Random) -> Identity:
    # Reprints would teach nothing but copying.
    distinct = {}
    for _, view, post in sightings:
        at = view.rfind(MASK)
        distinct[view[max(0, at - 20) : at + 20]] = view, post
    chosen = rng.sample(list(distinct.values()), min(len(distinct), _MOST_MENTIONS))
    posts = [(at, as_entry(name, post)) for at, (_, post) in enumerate(chosen) if len(post) > 4]
    return Identity(name, [view for view, _ in chosen], posts=posts[:3])


def _from_own_text(identity: Identity, rng: random.Random) -> Identity:
    """Let one sentence of a biography stand for an article, and the others for the entry."""
    sentences = SENTENCE.findall(identity.entries[0][2:]) if identity.entries else []
    if len(sentences) < 2:
        return identity
    taken = sentences.pop(rng.randrange(1, len(sentences)))
    mention = taken if MASK in taken else MASK + taken
    return Identity(identity.name, [mention], [f"{MASK}," + "。".join(sentences)])
