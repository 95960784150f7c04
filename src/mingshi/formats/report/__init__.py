"""One read-only HTML file of results, made to be passed on."""

from mingshi.formats.report.page import render_report

__all__ = ["render_report"]
