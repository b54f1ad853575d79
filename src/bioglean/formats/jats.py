"""JATS, the XML of PubMed Central's full texts."""

from collections.abc import Iterator

from lxml import etree

from bioglean.document import Document
from bioglean.formats.citation import citation_meta
from bioglean.formats.layout import Part, join_parts
from bioglean.formats.source import Records, Source
from bioglean.formats.xml import Element, pieces_of, records, text_of, tidy

ROOTS = frozenset(["article", "pmc-articleset", "OAI-PMH"])

_LEFT_OUT = frozenset(["ref-list", "object-id", "permissions", "alt-text", "sec-meta", "kwd-group"])
_KINDS = {"caption": "caption", "table-wrap-foot": "footnote", "fn": "footnote"}
_FLOATS = frozenset(["fig", "table-wrap", "supplementary-material", "boxed-text"])
_SECTIONS = frozenset(["sec", "ack", "app", "notes", "glossary"])
_BLOCKS = frozenset(
    [
        *_KINDS,
        *_FLOATS,
        *_SECTIONS,
        *("p", "title", "label", "list", "list-item", "def-list", "def-item", "term", "def"),
        *("table", "thead", "tbody", "tfoot", "tr", "array", "disp-quote", "statement", "media"),
        *("fig-group", "table-wrap-group", "fn-group", "app-group", "graphic", "preformat"),
    ]
)


def read_jats(source: Source) -> Records:
    for article in records(source, ["{*}article"]):
        if article.tag != "article":
            _drop_namespace(article)
        document = _document(article, default_id=source.stem)
        count = sum(1 for _ in article.iterchildren("sub-article", "response"))
        source.repairs.add("reviews and replies attached to articles, left out", document.id, count)
        yield document


def _drop_namespace(article: Element) -> None:
    for element in article.iter(f"{{{etree.QName(article).namespace}}}*"):
        element.tag = etree.QName(element).localname


def _document(article: Element, *, default_id: str) -> Document:
    def texts(path: str) -> list[str]:
        return [text_of(each) for each in article.iterfind(f"front/{path}")]

    ids = {
        each.get("pub-id-type"): text_of(each) for each in article.iterfind("front/*/article-id")
    }
    title = ": ".join(texts("*/title-group/article-title") + texts("*/title-group/subtitle"))
    parts = [Part("title", title)]
    for tag, kind in (("abstract", "abstract"), ("trans-abstract", "other_abstract")):
        for abstract in article.iterfind(f"front/*/{tag}"):
            parts += (part for part in _parts(abstract, kind, ()) if part.kind != "heading")
    for child in article.iterchildren("body", "back", "floats-group", "floats-wrap"):
        parts += _parts(child, "paragraph", ())
    related = {each.get("related-article-type") for each in article.iter("related-article")}
    meta = citation_meta(
        title=title,
        date=min(texts("*/pub-date/year"), default=""),
        journal=" ".join(texts("journal-meta//journal-title")[:1]),
        doi=ids.get("doi", ""),
        pmcid=ids.get("pmcid") or ids.get("pmc", ""),
        publication_types=[kind] if (kind := article.get("article-type", "")) else [],
        retracted="retraction-forward" in related,
    )
    identifier = ids.get("pmid") or meta.get("pmcid") or meta.get("doi") or default_id
    document = join_parts(identifier, parts, separator="\n")
    document.meta = meta
    return document


def _parts(element: Element, kind: str, headings: tuple[str, ...]) -> Iterator[Part]:
    """Yield an element's text, cut at each block. Markup that is not known counts as inline."""
    kind = _KINDS.get(str(element.tag), kind)
    if element.tag in _SECTIONS and (title := text_of(element.find("title"))):
        headings = (*headings, title)
    heading = " > ".join(headings) or None
    if element.tag == "tr":
        yield Part("table", "\t".join(map(text_of, element.iterchildren("*"))).strip(), heading)
        return
    running, floats = [element.text or ""], []
    for child in element:
        if child.tag in _FLOATS and element.tag == "p":
            floats.append(child)  # It is anchored within a sentence, and printed elsewhere.
        elif child.tag in _BLOCKS or (child.tag == "alternatives" and element.tag in _FLOATS):
            yield Part(kind, tidy("".join(running)), heading)
            running = []
            yield from _parts(child, _kind_of(child, element, kind), headings)
        elif child.tag not in _LEFT_OUT:
            running += pieces_of(child)
        running.append(child.tail or "")
    yield Part(kind, tidy("".join(running)), heading)
    for child in floats:
        yield from _parts(child, kind, headings)


def _kind_of(child: Element, parent: Element, kind: str) -> str:
    if child.tag == "label" and parent.tag in _FLOATS:
        return "caption"
    is_heading = child.tag in ("title", "label") and parent.tag in (*_SECTIONS, "abstract")
    return "heading" if is_heading else kind
