"""Fill the report's template. It holds both languages, and shows the browser's."""

import datetime
from collections.abc import Sequence

from markupsafe import Markup

from mingshi.records import Link
from mingshi.web.rendering import asset, render, words
from mingshi.web.report.people import SECTIONS, EntriesOf, people_in
from mingshi.web.standalone import policy

_WORDS = "report/words.toml"
_BOTH = Markup('<span lang="zh">{}</span><span lang="en">{}</span>')


def render_report(links: Sequence[Link], entries_of: EntriesOf | None = None) -> str:
    people = people_in(links, entries_of)
    english = words("en", _WORDS)
    style, script = asset("report.css"), asset("report.js")
    return render(
        "report.html",
        t={key: _BOTH.format(word, english[key]) for key, word in words("zh", _WORDS).items()},
        today=datetime.date.today().isoformat(),
        documents=len({link.doc for link in links}),
        totals={each: sum(len(person.rows[each]) for person in people) for each in SECTIONS},
        people=people,
        style=style,
        script=script,
        policy=policy(style, script),
    )
