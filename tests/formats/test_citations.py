"""PubMed XML, MEDLINE, RIS and JATS."""

import gzip

import pytest

import bioglean
from bioglean.errors import InputError


def article(pmid, abstract="", title="T.", extra=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}"
        f"</ArticleTitle><Abstract>{abstract}</Abstract></Article>{extra}</MedlineCitation>"
        "</PubmedArticle>\n"
    )


def pubmed(*records, prologue=""):
    return f"{prologue}<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>"


def parts(document):
    return [(s.kind, s.heading, document.text[s.start : s.end]) for s in document.sections]


def test_inline_markup_keeps_the_text_after_it(read):
    marked = "Low B<sub>12</sub> followed <i>H. pylori</i> gastritis."
    [document] = read("a.xml", pubmed(article(1, f"<AbstractText>{marked}</AbstractText>", marked)))
    assert document.text == " ".join(["Low B12 followed H. pylori gastritis."] * 2)


def test_each_part_of_a_structured_abstract_is_a_section(read):
    abstract = (
        '<AbstractText Label=""><b>Case note.</b></AbstractText>'
        '<AbstractText Label="RESULTS">Rash cleared.</AbstractText>'
    )
    [document] = read("a.xml", pubmed(article(1, abstract)))
    assert parts(document)[1:] == [
        ("abstract", None, "Case note."),
        ("abstract", "RESULTS", "Rash cleared."),
    ]


def test_deletions_are_reported_and_kept(read, caplog):
    deletion = "<DeleteCitation><PMID>7</PMID><PMID>8</PMID></DeleteCitation>"
    documents = read("a.xml", pubmed(article(1), deletion))
    assert [(each.id, each.deleted) for each in documents] == [
        ("1", False),
        ("7", True),
        ("8", True),
    ]
    assert "2 (first: 7)" in caplog.text


def test_a_retraction_is_marked_and_does_not_lend_its_pmid(read):
    notice = (
        '<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"><PMID>9</PMID>'
        "</CommentsCorrections></CommentsCorrectionsList>"
    )
    [document] = read("a.xml", pubmed(article(1, extra=notice)))
    assert (document.id, document.meta["retracted"]) == ("1", True)


def test_a_book_chapter(read):
    book = (
        '<PubmedBookArticle><BookDocument><PMID>5</PMID><ArticleIdList><ArticleId IdType="doi">'
        "10.1/b</ArticleId></ArticleIdList><Book><BookTitle>Liver Notes</BookTitle><PubDate><Year>"
        "2012</Year></PubDate></Book><ArticleTitle>Isoniazid</ArticleTitle><PublicationType>Review"
        "</PublicationType><Abstract><AbstractText>It harms.</AbstractText></Abstract>"
        "</BookDocument></PubmedBookArticle>"
    )
    [document] = read("a.xml", pubmed(book))
    assert (document.id, document.text) == ("5", "Isoniazid It harms.")
    assert document.meta == {
        "title": "Isoniazid",
        "year": 2012,
        "journal": "Liver Notes",
        "doi": "10.1/b",
        "publication_types": ["Review"],
    }


def test_no_dtd_or_external_entity_is_loaded(read, file):
    secret, dtd = file("secret.txt", "SECRET"), file("a.dtd", '<!ENTITY other "LOADED">')
    prologue = f'<!DOCTYPE PubmedArticleSet SYSTEM "{dtd}" [<!ENTITY leak SYSTEM "{secret}">]>'
    [document] = read(
        "a.xml", pubmed(article(1, title="&alpha; &leak; &other;"), prologue=prologue)
    )
    assert document.text == "α &leak; &other;"


def test_deep_nesting_is_refused(read):
    with pytest.raises(InputError, match="nested over the limit"):
        read("a.xml", pubmed(article(1, title="<i>" * 5000 + "</i>" * 5000)))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("a.xml", lambda xml: xml[:-60], "line 301: the XML is cut off"),
        (
            "a.xml",
            lambda xml: xml.replace(b">299<", b">299</b><"),
            "line 301: the XML is malformed",
        ),
        (
            "a.xml.gz",
            lambda xml: gzip.compress(xml, 0)[:-80],
            "line 301: the compressed file is cut",
        ),
    ],
)
def test_records_before_the_damage_are_read(file, name, damage, message):
    seen = []
    path = file(name, damage(pubmed(*map(article, range(300))).encode()))
    with pytest.raises(InputError, match=message):
        seen.extend(bioglean.read(path))
    assert len(seen) == 299


def test_a_citation_with_no_pmid_does_not_lose_the_others(read_past_errors):
    ids, [error] = read_past_errors("a.xml", pubmed(article(1), article(""), article(3)))
    assert ids == ["1", "3"]
    assert error.endswith("line 3: this citation has no PMID.")


MEDLINE = """
PMID- 11
DP  - 2020 Mar
TI  - Rash after
      lamotrigine.
AB  - It cleared.
      IL-6 - a marker - fell.
AID - 10.1/x [doi]
JT  - Skin Notes
PT  - Retracted Publication
MH  - *Exanthema/chemically induced

PMID- 12
TI  - No abstract.
"""
RIS = """Provider: a database

TY  - JOUR
T1  - Rash after lamotrigine.
N2  - It cleared.
IL-6 - a marker - fell.
PY  - 2020///
JO  - Skin Notes
DO  - https://doi.org/10.1/x
UR  - https://pubmed.ncbi.nlm.nih.gov/11/
ER  -

TY  - JOUR
ID  - 12
TI  - No abstract.
ER  -
"""


@pytest.mark.parametrize("content", [MEDLINE, RIS])
def test_tagged_citations(read, content):
    first, second = read("export.txt", content)
    assert (first.id, second.id, second.text) == ("11", "12", "No abstract.")
    assert first.text == "Rash after lamotrigine. It cleared. IL-6 - a marker - fell."
    assert [first.meta[key] for key in ("year", "journal", "doi")] == [2020, "Skin Notes", "10.1/x"]


def test_medline_keeps_headings_and_retraction(read):
    meta = read("a.nbib", MEDLINE)[0].meta
    assert (meta["mesh"], meta["retracted"]) == (["Exanthema"], True)


def test_a_ris_file_that_stops_within_a_record_says_so(read):
    with pytest.raises(InputError, match="line 13: the file is cut off"):
        read("a.ris", RIS[:-12])


JATS = """<article {} article-type="case-report"><front>
<journal-meta><journal-title>Skin Notes</journal-title></journal-meta><article-meta>
<article-id pub-id-type="pmc">55</article-id><title-group><article-title>Rash</article-title>
</title-group><abstract><sec><title>Aim</title><p>To see.</p></sec></abstract>
</article-meta></front>
<body><sec><title>Methods</title><sec><title>Drugs</title>
<p>We gave <italic>it</italic>
<fig><label>Figure 1</label><caption><p>A rash.</p></caption></fig>daily:
<list><list-item><p>one</p></list-item></list> and stopped.</p>
<table-wrap><table><tr><th>Drug</th><th>n</th></tr><tr><td>A<break/>B</td><td>4</td></tr></table>
</table-wrap></sec></sec></body><back><ref-list><ref>Cited work</ref></ref-list></back></article>"""


@pytest.mark.parametrize("namespace", ["", 'xmlns="https://jats.nlm.nih.gov/ns/archiving/1.3/"'])
def test_jats_keeps_sections_captions_and_tables_but_not_references(read, namespace):
    [document] = read("a.nxml", JATS.format(namespace))
    inner = "Methods > Drugs"
    assert (document.id, document.meta["journal"]) == ("PMC55", "Skin Notes")
    assert parts(document) == [
        ("title", None, "Rash"),
        ("abstract", "Aim", "To see."),
        ("heading", "Methods", "Methods"),
        ("heading", inner, "Drugs"),
        ("paragraph", inner, "We gave it daily:"),
        ("paragraph", inner, "one"),
        ("paragraph", inner, "and stopped."),
        ("caption", inner, "Figure 1"),
        ("caption", inner, "A rash."),
        ("table", inner, "Drug\tn"),
        ("table", inner, "A B\t4"),
    ]
