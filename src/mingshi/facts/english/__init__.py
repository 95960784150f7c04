"""Read an English description as evidence, by putting it into Chinese."""

from mingshi.facts.english.entries import as_listed, translated
from mingshi.facts.english.pieces import is_guesswork
from mingshi.facts.english.rewriting import as_written_in

__all__ = ["as_listed", "as_written_in", "is_guesswork", "translated"]
