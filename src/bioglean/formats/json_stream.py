"""The items of one large JSON value, without holding it all."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from bioglean.formats.source import Source

MAX_DEPTH = 1000
_PIECE = 2048


def json_items(source: Source, path: str) -> Iterator[tuple[int, Any]]:
    """Yield each value at an ijson path, after the line on which it ends."""
    import ijson

    items = ijson.sendable_list()
    parser = ijson.items_coro(items, path, multiple_values=True, use_float=True)
    line, depth, size = 1, 0, 0
    for number, piece in chain(source.lines(at_most=_PIECE), [(0, "")]):
        line = number or line
        # Brackets in strings count too, but no real text leaves a thousand of them open.
        depth += sum(map(piece.count, "[{")) - sum(map(piece.count, "]}"))
        if depth > MAX_DEPTH:
            raise source.bad_file(line, f"the JSON is nested over the limit of {MAX_DEPTH} deep.")
        source.check_size(size := size + len(piece), line)
        failure = None
        try:
            parser.send(piece.encode()) if piece else parser.close()
        except ijson.JSONError as error:
            cause = str(error).splitlines()[0].rstrip(".")
            failure = f"the JSON is malformed: {cause}." if piece else "the JSON is cut off."
        if items:
            yield from ((line, item) for item in items)
            items.clear()
            depth = size = 0
        if failure:
            raise source.bad_file(line, failure)
