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


def train_vectors(
    documents: Iterable[Document | str],
    *,
    width: int = 100,
    window: int = 2,
    min_count: int = 4,
    epochs: int = 10,
    workers: int | None = None,
    seed: int = 0,
) -> Vectors:
    """Train vectors for the words seen at least `min_count` times.

    The documents are read once. One seed gives one result only with one worker.
    """
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    model = Word2Vec(
        vector_size=width,
        window=window,
        min_count=min_count,
        sg=1,
        sample=1e-4,
        workers=workers or os.cpu_count() or 1,
        seed=seed,
    )
    with tempfile.TemporaryDirectory() as folder:
        # From a file, gensim trains without the interpreter lock and in constant memory.
        corpus = Path(folder, "tokens.txt")
        _write_tokens(documents, corpus)
        model.build_vocab(corpus_file=str(corpus))
        if not len(model.wv):
            raise InputError(f"No word occurs {min_count} times. Add text or lower --min-count.")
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


def _write_tokens(documents: Iterable[Document | str], path: Path) -> None:
    key = lru_cache(maxsize=500_000)(vector_key)
    with path.open("w", encoding="utf-8") as file:
        for document in documents:
            text = document if isinstance(document, str) else document.text
            # gensim drops what follows the 10,000th word of a line; paragraphs can be that long.
            words = [*map(key, split_words(text))]
            for start in range(0, len(words), 5_000):
                print(" ".join(words[start : start + 5_000]), file=file)
