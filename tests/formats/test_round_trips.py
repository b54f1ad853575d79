import tarfile
import tempfile
from pathlib import Path

import bioc
import pytest
from bioc import biocjson, biocxml, pubtator
from hypothesis import given
from hypothesis import strategies as st

import bioglean
from bioglean import Document, Evidence, Link, Mention, Relation, Section

COUNTS = {
    **{f"bc5cdr/{name}": 500 for name in ("train.pubtator", "dev.pubtator", "dev.bioc.xml")},
    "ncbi-disease/train.pubtator": 593,
    "biored/train.pubtator": 400,
    "biored/dev.bioc.json": 100,
    "more-entities": 2363,
    "bc2gm/dev.conll": 2519,
    "chemprot/dev.jsonl.gz": 612,
    "semeval/TRAIN_FILE.TXT": 8000,
    "gwas/dev.bioc.json.gz": 163,
    "formats/pubmed/medline16n0902.xml.gz": 605,
    "formats/medline/citations_2019.nbib": 200,
    "formats/tables/Antihistamines.csv": 310,
    "formats/jats": 6,
    "formats/bioc": 4,
    "formats/brat": 1,
}
NAMES = st.text('aB<&"é', min_size=1, max_size=4)
SCORES = st.none() | st.floats(0, 1)


@st.composite
def documents(draw):
    text = draw(st.text("ab 1.\n\r\t<&é痛😀|", min_size=1, max_size=30))
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    links = st.builds(
        Link, st.sampled_from(["MESH:D000001", "001.10", "p|SUB|A|1|V"]), st.none() | NAMES
    )
    mentions = [
        Mention(
            id=f"T{number}",
            start=start,
            end=end,
            text=text[start:end],
            type=draw(NAMES),
            score=draw(SCORES),
            links=draw(st.lists(links, max_size=1)),
        )
        for number, (start, end) in enumerate(sorted(draw(st.lists(spans, max_size=3))), 1)
    ]
    relations = [
        Relation(
            type="R",
            level=draw(st.sampled_from(["mention", "concept"])),
            head="T1",
            tail=mention.id,
            directed=draw(st.booleans()),
            score=draw(SCORES),
            evidence=[Evidence(*span) for span in draw(st.lists(spans, max_size=1))],
        )
        for mention in mentions[1:]
    ]
    return Document(
        id="7",
        text=text,
        meta=draw(st.dictionaries(NAMES, NAMES | st.integers(0, 9) | st.lists(NAMES), max_size=2)),
        sections=[
            Section("title", *span, draw(st.none() | NAMES))
            for span in draw(st.lists(spans, max_size=2))
        ],
        mentions=mentions,
        relations=relations,
    )


def round_trip(documents, format):
    with tempfile.TemporaryDirectory() as folder:
        bioglean.write(documents, Path(folder, "out"), format=format)
        return list(bioglean.read(Path(folder, "out")))


def spans(document):
    return [(each.start, each.end, each.type) for each in document.mentions]


def linked(document):
    return spans(document), [[link.id for link in each.links] for each in document.mentions]


def pairs(document, level):
    return [(each.type, each.head, each.tail) for each in document.relations if each.level == level]


def by_id(document):
    document.mentions.sort(key=lambda mention: mention.id)
    return document


@pytest.mark.parametrize("format", ["jsonl", "bioc-xml", "bioc-json"])
@given(documents())
def test_json_lines_and_bioc_lose_nothing(format, document):
    assert round_trip([document], format) == [document]


@given(documents())
def test_pubtator_keeps_offsets_links_and_concept_relations(document):
    [again] = round_trip([document], "pubtator")
    assert again.text == document.text.translate(dict.fromkeys(b"\n\r\t", " "))
    assert (linked(again), pairs(again, "concept")) == (
        linked(document),
        pairs(document, "concept"),
    )


@given(documents())
def test_brat_keeps_text_links_and_mention_relations(document):
    [again] = round_trip([document], "brat")
    assert (again.text, linked(again)) == (document.text, linked(document))
    assert sorted(pairs(again, "mention")) == sorted(pairs(document, "mention"))


def test_conll_cuts_tokens_at_mentions_and_counts_what_it_cannot_hold(caplog):
    mentions = [
        Mention(start=3, end=10, type="Drug", links=[Link("X:1")]),
        Mention(start=12, end=21, type="Sign"),
        Mention(start=17, end=21, type="Sign"),
    ]
    [again] = round_trip([Document(text="preaspirin, back pain", mentions=mentions)], "conll")
    assert [(each.text, each.type) for each in again.mentions] == [
        ("aspirin", "Drug"),
        ("back pain", "Sign"),
    ]
    assert "cannot hold mentions that overlap: 1" in caplog.text
    assert "cannot hold links: 1" in caplog.text


def test_the_bioc_package_reads_our_output(pipeline, examples, tmp_path):
    results = list(pipeline.stream(bioglean.read(examples)))
    expected = [[each.text for each in document.mentions] for document in results]
    for name in ("a.xml", "a.json", "a.pubtator"):
        bioglean.write(results, tmp_path / name)
    for module, name in ((biocxml, "a.xml"), (biocjson, "a.json")):
        collection = module.loads((tmp_path / name).read_text("utf-8"))
        bioc.validate(collection)
        assert [
            [a.text for p in d.passages for a in p.annotations] for d in collection.documents
        ] == expected
    theirs = pubtator.loads((tmp_path / "a.pubtator").read_text("utf-8"))
    assert [
        [doc.text[each.start : each.end] for each in doc.annotations] for doc in theirs
    ] == expected
    assert [len(each.relations) for each in theirs] == [len(each.relations) for each in results]


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_public_data_is_read_whole_and_round_trips(data, name, count):
    documents = list(bioglean.read(data / name))
    assert len(documents) == count
    sample = documents[:: 1 + count // 150]
    live = [each for each in sample if not each.deleted]
    assert [*map(linked, round_trip(live, "pubtator"))] == [*map(linked, live)]
    in_brat = round_trip(live, "brat")
    assert sorted((each.text, linked(each)) for each in in_brat) == sorted(
        (each.text, linked(each)) for each in live
    )
    for format in ("jsonl", "bioc-xml", "bioc-json"):
        assert [*map(by_id, round_trip(sample, format))] == [*map(by_id, sample)]


def test_conll_round_trips(data):
    documents = list(bioglean.read(data / "bc2gm/dev.conll"))
    assert [(d.text, d.tokens, d.mentions) for d in round_trip(documents, "conll")] == [
        (d.text, d.tokens, d.mentions) for d in documents
    ]


@pytest.mark.parametrize(
    "forms",
    [
        ("biored/dev.pubtator", "biored/dev.bioc.json"),
        ("bc5cdr/dev.pubtator", "bc5cdr/dev.bioc.xml"),
    ],
)
def test_a_corpus_scores_perfectly_against_its_other_form(data, forms):
    scores = bioglean.evaluate(
        bioglean.read(data / forms[0]), predicted=bioglean.read(data / forms[1])
    )
    assert [each["all"].f1 for each in (scores.mentions, scores.concepts, scores.relations)] == [
        1,
        1,
        1,
    ]


def test_anatem(data, tmp_path):
    with tarfile.open(data / "anatem/brat.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    documents = list(bioglean.read(tmp_path))
    assert (len(documents), sum(not each.mentions for each in documents)) == (1212, 205)
