"""Skip-gram vectors over the pipeline's own tokens."""

import os
import tempfile
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from bioglean.document import Document
from bioglean.errors import InputError
from bioglean.runtime.progress import progress
from bioglean.text.folding import vector_key
from bioglean.text.tokens import split_words
from bioglean.vectors.table import Vectors

_WORDS_A_LINE = 5000  # gensim drops what follows the 10,000th.


def train_vectors(
    documents: Iterable[Document | str],
    *,
    width: int = 100,
    window: int = 2,
    min_count: int | None = None,
    epochs: int | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> Vectors:
    """Train vectors for the words seen at least `min_count` times.

    By default, a smaller text keeps rarer words and gets more epochs. The documents are read
    once. One seed gives one result only with one worker.
    """
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    with tempfile.TemporaryDirectory() as folder:
        # From a file, gensim trains without the interpreter lock and in constant memory.
        corpus = Path(folder, "tokens.txt")
        tokens = _write_tokens([documents] if isinstance(documents, str) else documents, corpus)
        is_large = tokens >= 1_000_000
        min_count = min_count or (4 if is_large else 2 if tokens >= 100_000 else 1)
        epochs = epochs or min(max(15, 15_000_000 // (tokens + 1)), 50)
        model = Word2Vec(
            vector_size=width,
            window=window,
            min_count=min_count,
            sg=1,
            sample=1e-4 if is_large else 1e-3,
            workers=(workers or min(os.cpu_count() or 1, 16)) if tokens >= 100_000 else 1,
            seed=seed,
        )
        model.build_vocab(corpus_file=str(corpus))
        if not len(model.wv):
            raise InputError(f"The text has no word that occurs {min_count} or more times.")
        with progress("Training vectors", epochs) as advance:
            reporter = CallbackAny2Vec()
            reporter.on_epoch_end = lambda _: advance(1)
            model.train(
                corpus_file=str(corpus),
                total_words=model.corpus_total_words,
                epochs=epochs,
                callbacks=[reporter],
            )
    return Vectors(model.wv.index_to_key, model.wv.vectors)


def _write_tokens(documents: Iterable[Document | str], path: Path) -> int:
    """Return how many there are."""
    count = 0
    key = lru_cache(maxsize=500_000)(vector_key)
    with path.open("w", encoding="utf-8") as file:
        for document in documents:
            text = document if isinstance(document, str) else document.text
            # No context crosses a line, since a list has a term on each.
            for line in text.splitlines():
                words = [*map(key, split_words(line))]
                count += len(words)
                for start in range(0, len(words), _WORDS_A_LINE):
                    print(" ".join(words[start : start + _WORDS_A_LINE]), file=file)
    return count
