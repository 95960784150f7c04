"""Fill the report's template. It holds both languages, and shows the browser's."""

import datetime
from collections.abc import Sequence

from markupsafe import Markup

from mingshi.formats.report.people import SECTIONS, EntriesOf, people_in
from mingshi.markup.templates import environment_of, packaged, policy, words_in
from mingshi.records import Link

_PACKAGE = "mingshi.formats.report"
_BOTH = Markup('<span lang="zh">{}</span><span lang="en">{}</span>')


def render_report(links: Sequence[Link], entries_of: EntriesOf | None = None) -> str:
    people = people_in(links, entries_of)
    words, style, script = (
        packaged(_PACKAGE, f) for f in ("words.toml", "report.css", "report.js")
    )
    chinese, english = words_in(words, "zh"), words_in(words, "en")
    template = environment_of(_PACKAGE, ".").get_template("report.html")
    html: str = template.render(
        t={key: _BOTH.format(word, english[key]) for key, word in chinese.items()},
        today=datetime.date.today().isoformat(),
        documents=len({link.doc for link in links}),
        totals={each: sum(len(person.rows[each]) for person in people) for each in SECTIONS},
        people=people,
        style=style,
        script=script,
        policy=policy(style, script),
    )
    return html
