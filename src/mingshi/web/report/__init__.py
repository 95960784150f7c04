"""One read-only HTML file of results, made to be passed on."""

from mingshi.web.report.page import render_report

__all__ = ["render_report"]
