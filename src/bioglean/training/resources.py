"""What training draws on besides the corpus: word vectors, a terminology and a lexicon."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bioglean.concepts.terminologies.reading import read_terminology
from bioglean.concepts.terminology import Concept
from bioglean.errors import InputError, UsageError
from bioglean.formats.reading import PathName
from bioglean.formats.source import open_source
from bioglean.runtime.manifest import ModelFolder
from bioglean.text.lexicon import Lexicon
from bioglean.training.config import TaggerConfig
from bioglean.vectors.files import read_vectors
from bioglean.vectors.table import Vectors

log = logging.getLogger("bioglean")


@dataclass
class Resources:
    """Each is read when first needed. What the user does not name, a model's tagger lends."""

    vectors_file: PathName | None
    terms_file: PathName | None
    tagger: TaggerConfig
    base: ModelFolder | None
    terms_type: str | None = None

    @cached_property
    def concepts(self) -> list[Concept]:
        return read_terminology(self.terms_file, type=self.terms_type) if self.terms_file else []

    @cached_property
    def vectors(self) -> Vectors:
        if not self.vectors_file:
            return Vectors.open(self._lender / "vectors")
        vectors = read_vectors(self.vectors_file).for_tokens()
        if not len(vectors):
            raise InputError(f"{self.vectors_file}: none of its keys is a single word.")
        return vectors

    @cached_property
    def lexicon(self) -> Lexicon:
        config = self.tagger
        source, partial = config.lexicon or self.terms_file, config.lexicon_matching == "partial"
        if config.lexicon_matching == "none":
            return Lexicon.empty()
        if partial and not source:
            raise UsageError("Partial matching needs a lexicon in the config, or --terms.")
        if not source:
            return Lexicon.open(self._lender / "lexicon")
        of_terms = ((name, each.type) for each in self.concepts for name in each.names)
        entries = _entries(config.lexicon) if config.lexicon else of_terms
        try:
            return Lexicon.build(entries, partial=partial, persons=config.person_categories)
        except ValueError as error:
            raise InputError(f"{source}: as a lexicon, it {error}") from None

    @property
    def _lender(self) -> Path:
        has_tagger = self.base and "entities" in self.base.manifest.stages
        return (self.base if self.base and has_tagger else ModelFolder.open()).path / "entities"


def _entries(path: PathName) -> Iterator[tuple[str, str]]:
    with open_source(Path(path)) as source:
        for number, line in source.lines():
            name, tab, category = line.strip().rpartition("\t")
            if tab:
                yield name, category
            elif category:
                raise source.bad_file(number, "each line must be a name, a tab and a category.")
