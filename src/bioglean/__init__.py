"""Mentions, concepts and relations from biomedical text."""

from bioglean.api import evaluate, info, train
from bioglean.document import Document, Evidence, Link, Mention, Relation, Section
from bioglean.errors import BiogleanError
from bioglean.formats.reading import read
from bioglean.formats.writing import write
from bioglean.pipeline import Pipeline, load

__all__ = [
    "BiogleanError",
    "Document",
    "Evidence",
    "Link",
    "Mention",
    "Pipeline",
    "Relation",
    "Section",
    "evaluate",
    "info",
    "load",
    "read",
    "train",
    "write",
]
