"""The text layer of a PDF, with a section for each page."""

import re

from bioglean.formats.layout import Part, join_parts
from bioglean.formats.source import Records, Source

# PDFium puts one of these marks for a hyphen at the end of a line, and joins the lines.
_BROKEN_WORD = re.compile(r"(\w*)[\x02\ufffe]\s*(\w*)")
_AFTER_A_HYPHEN = frozenset(
    ["induced", "associated", "related", "treated", "mediated", "dependent", "resistant", "like"]
)


def read_pdf(source: Source) -> Records:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(source.content()) as pdf:
            pages = [page.get_textpage().get_text_range().replace("\r\n", "\n") for page in pdf]
            title = pdf.get_metadata_value("Title")
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged or cut off"
        yield source.bad_record(None, f"this PDF {cause}.")
        return
    whole = " ".join(pages).lower()
    if not whole.strip():
        yield source.bad_record(
            None, "this PDF has no text layer; it may be a scan. Run OCR on it."
        )
        return
    words = set(re.findall(r"\w+(?:-\w+)?", whole))
    parts = []
    for number, page in enumerate(pages, 1):
        text = _BROKEN_WORD.sub(lambda match: _mended(match[1], match[2], words), page).strip()
        source.repairs.add("pages with no text layer, perhaps scans", f"page {number}", not text)
        parts.append(Part("page", text, str(number)))
    document = join_parts(source.stem, parts, separator="\n")
    document.meta = {"title": title} if title else {}
    yield document


def _mended(before: str, after: str, words: set[str]) -> str:
    """Drop the hyphen of a word that was only broken. The rest of the text is the evidence."""
    joined, hyphenated = before + after, f"{before}-{after}"
    if joined.lower() in words:
        return joined
    is_compound = hyphenated.lower() in words or after in _AFTER_A_HYPHEN
    return hyphenated if is_compound or not (joined.isalpha() and after.islower()) else joined
