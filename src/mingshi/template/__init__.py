"""Zong, Wong and Chao's template model (CLP 2012), one file a section of the paper."""

from mingshi.template.engine import TemplateEngine

__all__ = ["TemplateEngine"]
