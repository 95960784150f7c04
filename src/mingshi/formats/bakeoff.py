"""The CLP-2012 bake-off's files: XML knowledge bases in, .ans answers out."""

import re
from collections.abc import Iterable, Iterator

from mingshi.errors import MingshiError
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row
from mingshi.formats.source import Source, parse_xml, split_extension
from mingshi.records import Link

_UNSAFE_IN_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def read(source: Source, schema: Schema) -> Iterator[Row]:
    root = parse_xml(source.read_text().lstrip())
    lists = root.findall(".//{*}EntityList") or [root]
    if not any(each.find("{*}Entity") is not None or "name" in each.attrib for each in lists):
        raise MingshiError('is not bake-off XML: <EntityList name="…"><Entity id="…"><text>…')
    for entities in lists:
        name = entities.get("name") or split_extension(source.path.name)[0]
        for number, entity in enumerate(entities.findall("{*}Entity"), 1):
            description = "\n".join(filter(None, map(str.strip, entity.itertext())))
            yield f"{name}, entity", number, {"name": name, **entity.attrib, "text": description}


def answers(links: Iterable[Link]) -> dict[str, str]:
    """Return the content of each <name>.ans, by file name."""
    lines: dict[str, list[str]] = {}
    for link in links:
        if link.bearer:
            continue
        if _UNSAFE_IN_FILE_NAME.search(link.name):
            raise MingshiError(f"the name {link.name!r} cannot be that of an .ans file")
        line = f"{link.doc.removeprefix(f'{link.name}/')}\t{link.label}"
        if line.count("\t") > 1 or len(line.splitlines()) > 1:
            raise MingshiError(f"an .ans file cannot hold the tab or line break in {line!r}")
        lines.setdefault(f"{link.name}.ans", []).append(f"{line}\n")
    return {name: "".join(content) for name, content in lines.items()}
