"""What a command tells the user. It goes to standard error, which leaves pipes to the results."""

import re
import sys

# The library's messages name Python arguments. The first pattern that fits gives the option.
_OPTIONS = {
    r"the KB's `columns=\{'(\w+)': HEADER\}`": r"--kb-column \1=HEADER",
    r"`columns=\{'(\w+)': HEADER\}`": r"--column \1=HEADER",
    r"the KB's `columns=`": "--kb-column",
    r"`columns=`": "--column",
    r"`path=`": "-o",
    r"`Store\(path\).add`": "mingshi link DOCS --store",
    r"`(encoding|format|jobs|discover)=`": r"--\1",
    r"`names=`": "--name",
}


def say(message: str) -> None:
    from mingshi.formats.terminal import printable

    for argument, option in _OPTIONS.items():
        message = re.sub(argument, option, message)
    print(printable(message), file=sys.stderr)


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or f'{singular}s'}"
