"""What a command tells the user. It goes to standard error, which leaves pipes to the results."""

import sys


def say(message: str) -> None:
    from mingshi.formats.terminal import printable

    print(printable(message), file=sys.stderr)


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or f'{singular}s'}"
