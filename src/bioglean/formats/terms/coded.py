"""Terms with their answers: as a person coded them, or as `map` did."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bioglean.document import CodedTerm, Link, MappedTerm
from bioglean.errors import InputError
from bioglean.formats.detection import detect
from bioglean.formats.reading import PathName, open_reported
from bioglean.formats.source import ReadOptions, Source, known_encoding, open_source
from bioglean.formats.tables.columns import Cells
from bioglean.formats.tables.grid import Grid, open_grid, text_in
from bioglean.formats.tables.headings import CODE_HEADINGS, Column, Headings, looks_like_code
from bioglean.formats.tables.views import SEVERAL
from bioglean.formats.terms.answers import ALTERNATIVES, answer_places
from bioglean.formats.terms.table import TERM_HEADINGS
from bioglean.formats.terms.writing import unguarded

log = logging.getLogger("bioglean")

NO_ANSWER = "O"

_ROLES = {
    "term": TERM_HEADINGS,
    "answer": "answers? gold(?:code|name|answer)?s? correct(?:ed)?(?:code|name|answer)s? "
    "(?:standard|preferred|normali[sz]ed)(?:term|name|result)?s? 标准(?:词|名|名称|术语|诊断) 答案",
    "code": f"{CODE_HEADINGS} conceptids?",
    "name": "names? concepts? labels? 名称",
}
_MAPPED_LINE = re.compile(r'\{\s*"term"\s*:')
_TRUE = ("true", "1", "yes")


def holds_terms(path: PathName, *, encoding: str | None = None) -> bool:
    """Tell a table of terms from annotated documents. A pipe cannot be looked at twice."""
    if not Path(path).is_file():
        return False
    with open_source(Path(path), ReadOptions(known_encoding(encoding))) as source:
        format = detect(source)
        is_text_table = format == "text" and "\t" in source.head
        is_mapped = bool(_MAPPED_LINE.match(source.head))
        return format in ("csv", "xlsx", "parquet") or is_text_table or is_mapped


def read_coded_terms(
    path: PathName,
    *,
    column: Column | None = None,
    answer_column: Column | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[CodedTerm]:
    """Read a table of terms and their answers, which are names or codes with `##` between them.

    `O` says that nothing fits. An empty cell is a row not coded yet: it is counted and left out.
    """
    coded = []
    with open_reported(path, encoding=encoding, sheet=sheet) as source:
        if _MAPPED_LINE.match(source.head):
            rows = _coded_lines(source)
        else:
            headings = Headings(_ROLES, {"term": column, "answer": answer_column})
            rows = _coded_rows(open_grid(source, headings, header=header), source)
        for place, term, answers in rows:
            if term and answers:
                named = (each for each in dict.fromkeys(answers) if each != NO_ANSWER)
                coded.append(CodedTerm(term, tuple(named)))
            elif term:
                source.repairs.add("rows not coded yet, left out (O means no answer)", place)
            else:
                source.repairs.add("rows with no term, left out", place)
    if not coded:
        raise InputError(f"{path}: holds no term that has an answer.")
    return coded


def read_mapped_terms(
    path: PathName, *, column: Column | None = None, encoding: str | None = None
) -> list[MappedTerm]:
    """Read what `map` wrote, short of the methods, reasons and runners-up in a table."""
    with open_reported(path, encoding=encoding) as source:
        if source.head.startswith("{"):
            return [mapped for _, mapped in _mapped_lines(source)]
        grid = open_grid(source, Headings(_ROLES, {"term": column}))
        if not (places := answer_places(grid.names)):
            raise grid.problem("lacks the columns code, score and review that `map` writes.")
        term = _term_column(grid, set(places.values()))
        return [_mapped(*row, term, places) for row in grid.records(source.repairs)]


def _coded_rows(grid: Grid, source: Source) -> Iterator[tuple[str, str, list[str]]]:
    if grid.is_empty:
        return
    grid.skip_title()
    added = answer_places(grid.names)
    term, answers = _columns(grid, added)
    log.info("%s: terms in %s, answers in %s", grid.place, *map(grid.label, (term, answers[0])))
    review = added["review"] if added.get("code") == answers[0] else None
    for place, cells in grid.records(source.repairs):
        found = next(filter(None, (_listed(cells, each) for each in answers)), [])
        if found and text_in(cells, review).lower() in _TRUE:
            source.repairs.add("rows marked for review, whose codes are taken as right", place)
        yield place, unguarded(text_in(cells, term)), [*filter(None, found)]


def _columns(grid: Grid, added: dict[str, int]) -> tuple[int, list[int]]:
    """Return the column of terms, and those in which to look for a row's answers, in order."""
    places, sample = grid.places(), grid.sample()
    answers = (
        places.get("answer", [])[:1]
        or [added[name] for name in ("code", "name") if name in added]
        or places.get("code", [])[:1]
        or places.get("name", [])[:1]
    )
    if answers:
        return _term_column(grid, {*answers, *added.values()}), answers
    if len(sample) != 2:
        raise grid.problem(
            "needs a column of terms and a column of answers.",
            "Name or number them with --column and --answer-column.",
        )
    first, second = sample
    are_codes = [all(map(looks_like_code, texts)) for texts in sample.values()]
    term = places.get("term", [second if are_codes == [True, False] else first])[0]
    return term, [first if term == second else second]


def _term_column(grid: Grid, taken: set[int]) -> int:
    places = grid.places().get("term") or [each for each in grid.sample() if each not in taken]
    if len(places) != 1 and "term" not in grid.places():
        raise grid.problem("its column of terms is not known.", "Name or number it with --column.")
    return places[0]


def _listed(cells: Cells, place: int | None) -> list[str]:
    text = unguarded(text_in(cells, place)).replace("＃＃", SEVERAL)
    return [each.strip() for each in text.split(SEVERAL)] if text else []


def _mapped(place: str, cells: Cells, term: int, places: dict[str, int]) -> MappedTerm:
    codes, names, others = (
        _listed(cells, places.get(each)) for each in ("code", "name", "other_codes")
    )
    links = [
        Link(code, text_in(names, n), other_ids=tuple(text_in(others, n).split(ALTERNATIVES)))
        for n, code in enumerate(codes)
    ]
    text = text_in(cells, places["score"])
    try:
        score = float(text.replace(",", ".")) if text else None
    except ValueError:
        raise InputError(f"{place}: the score {text!r} is not a number.") from None
    review = text_in(cells, places["review"]).lower() in _TRUE
    return MappedTerm(term=unguarded(text_in(cells, term)), links=links, review=review, score=score)


def _coded_lines(source: Source) -> Iterator[tuple[str, str, list[str]]]:
    for place, mapped in _mapped_lines(source):
        yield place, mapped.term.strip(), [link.id for link in mapped.links]


def _mapped_lines(source: Source) -> Iterator[tuple[str, MappedTerm]]:
    for number, line in source.lines():
        try:
            if not line.isspace():
                yield source.place(number), msgspec.json.decode(line, type=MappedTerm)
        except msgspec.DecodeError as error:
            raise source.bad_file(number, f"{error}. Expected what `map` writes.") from None
