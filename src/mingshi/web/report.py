"""One read-only HTML file of results, which loads nothing and follows the browser's language."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

from markupsafe import Markup

from mingshi.records import Kind, Link
from mingshi.web.rendering import asset, render, words


def render_report(links: Iterable[Link]) -> str:
    groups: dict[str, dict[tuple[str, str], list[Link]]] = defaultdict(lambda: defaultdict(list))
    for link in sorted(links, key=_place):
        groups[link.name][link.kind, link.label].append(link)
    names = [
        {"name": name, "groups": list(labelled.values()), **_counts(labelled.values())}
        for name, labelled in groups.items()
    ]
    both = Markup('<span lang="zh">{}</span><span lang="en">{}</span>')
    style, script = asset("style.css"), asset("report.js")
    return render(
        "report.html",
        t={key: both.format(chinese, words("en")[key]) for key, chinese in words("zh").items()},
        names=names,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
    )


def _place(link: Link) -> tuple[str, int, str, str]:
    return link.name, get_args(Kind).index(link.kind), link.label, link.doc


def _counts(groups: Iterable[list[Link]]) -> dict[str, int]:
    counts = dict.fromkeys((*get_args(Kind), "asked"), 0)
    for links in groups:
        counts[links[0].kind] += len(links)
        counts["asked"] += sum(link.review for link in links)
    return counts


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
