"""Mentions, concepts and relations from biomedical text."""

from bioglean.api import evaluate, info, map_vectors, train
from bioglean.document import Document, Evidence, Link, Mention, Relation, Section
from bioglean.errors import BiogleanError
from bioglean.formats.reading import read
from bioglean.formats.writing import write
from bioglean.pipeline import Pipeline, load
from bioglean.training.config import MappingConfig
from bioglean.vectors.comparison import compare_neighbours, plot_comparison
from bioglean.vectors.files import read_vectors, write_vectors
from bioglean.vectors.search import neighbours
from bioglean.vectors.skipgram import train_vectors
from bioglean.vectors.table import Vectors

__all__ = [
    "BiogleanError",
    "Document",
    "Evidence",
    "Link",
    "MappingConfig",
    "Mention",
    "Pipeline",
    "Relation",
    "Section",
    "Vectors",
    "compare_neighbours",
    "evaluate",
    "info",
    "load",
    "map_vectors",
    "neighbours",
    "plot_comparison",
    "read",
    "read_vectors",
    "train",
    "train_vectors",
    "write",
    "write_vectors",
]
