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
from bioglean.runtime.manifest import ModelFolder, StageName, hash_file, hash_files
from bioglean.runtime.stack import first_with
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
            return Vectors.open(self._lent("vectors"))
        vectors = read_vectors(self.vectors_file).for_tokens()
        if not len(vectors):
            raise InputError(f"{self.vectors_file}: none of its keys is a single word.")
        return vectors

    @property
    def tagger_vectors(self) -> Vectors:
        """Standardised. A base model's already are, and left as they are they can be shared."""
        return self.vectors if "vectors" in self.shared else self.vectors.standardised()

    @cached_property
    def lexicon(self) -> Lexicon:
        config = self.tagger
        source, partial = config.lexicon or self.terms_file, config.lexicon_matching == "partial"
        if config.lexicon_matching == "none":
            return Lexicon.empty()
        if partial and not source:
            raise UsageError("Partial matching needs a lexicon in the config, or --terms.")
        if not source:
            return Lexicon.open(self._lent("lexicon"))
        of_terms = ((name, each.type) for each in self.concepts for name in each.names)
        entries = _entries(config.lexicon) if config.lexicon else of_terms
        try:
            return Lexicon.build(entries, partial=partial, persons=config.person_categories)
        except ValueError as error:
            raise InputError(f"{source}: as a lexicon, it {error}") from None

    @property
    def shared(self) -> list[str]:
        """The parts of a new tagger that are the base model's own, and need no second copy."""
        config = self.tagger
        is_lent = {
            "vectors": not self.vectors_file and config.word_vectors == "frozen",
            "lexicon": not (config.lexicon or self.terms_file)
            and config.lexicon_matching == "exact",
        }
        return [part for part in is_lent if is_lent[part] and self._of_base(part)]

    def inherited(self, stage: StageName) -> list[str]:
        """Return the labels that a stage of the base model has."""
        record = self.base.manifest.stages.get(stage) if self.base else None
        return record.labels if record else []

    def contents(self) -> dict[str, object]:
        """Return, for each resource, something that changes if it does."""
        return {
            "the vectors": _content(self.vectors_file),
            "the terminology": self.concepts,
            "the lexicon": _content(self.tagger.lexicon),
            "the encoder": _content(self.tagger.encoder.name),
            "the base model": self.base and self.base.manifest,
        }

    def _of_base(self, part: str) -> Path | None:
        return first_with(self.base.path / "entities", part) if self.base else None

    def _lent(self, part: str) -> Path:
        return self._of_base(part) or ModelFolder.open().path / "entities" / part


def _content(name: PathName | None) -> object:
    if not name:
        return None
    path = Path(name)
    return hash_file(path) if path.is_file() else hash_files(path) or str(name)


def _entries(path: PathName) -> Iterator[tuple[str, str]]:
    with open_source(Path(path)) as source:
        for number, line in source.lines():
            name, tab, category = line.strip().rpartition("\t")
            if tab:
                yield name, category
            elif category:
                raise source.bad_file(number, "each line must be a name, a tab and a category.")
