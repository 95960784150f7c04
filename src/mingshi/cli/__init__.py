"""The command line. Commands import what is heavy when they run, so that --help is quick."""

import io
import re
import sys
import warnings
from typing import Annotated

import typer

from mingshi.cli.demo import demo
from mingshi.cli.kb import kb
from mingshi.cli.link import link
from mingshi.cli.messages import say
from mingshi.cli.people import people
from mingshi.cli.score import score
from mingshi.cli.serve import serve
from mingshi.cli.tag import tag
from mingshi.cli.text import text
from mingshi.cli.train import train
from mingshi.errors import MingshiError, MingshiWarning
from mingshi.parallel.blas import start_no_threads
from mingshi.support.collector import collecting_seldom

# What onnxruntime and the loader of native libraries say in place of a MemoryError.
_NO_MEMORY = re.compile("bad.alloc|Failed to allocate memory|failed to map segment")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, link, people, kb, tag, text, score, train, serve):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"mingshi {version('mingshi')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find Chinese names in documents, and say who each one is. Start with: mingshi demo"""


def main(arguments: list[str] | None = None) -> None:
    start_no_threads()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # The terminal may not be UTF-8.
    with warnings.catch_warnings(), collecting_seldom():
        # The libraries' own warnings are nothing that a user could act on.
        warnings.simplefilter("ignore")
        warnings.simplefilter("default", MingshiWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            # Patterns are expanded later, in the same way on every system.
            app(arguments, prog_name="mingshi", windows_expand_args=False)
        except MingshiError as error:
            say(f"error: {error}")
            sys.exit(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            say(f"error: {place}{error.strerror or error}")
            sys.exit(1)
        except Exception as error:
            if not isinstance(error, MemoryError) and not _NO_MEMORY.search(str(error)):
                raise
            say("error: out of memory: use fewer --jobs, or link fewer documents in one run")
            sys.exit(1)
