import pytest

from bioglean import Document, Link, Mention, Pipeline
from bioglean.concepts.coordination import conjuncts
from bioglean.concepts.linker import Linker, build_linker
from bioglean.concepts.terminology import Concept


def mentioning(name, kind="Disease", *ids, before=""):
    start, links = len(before), [Link(each) for each in ids]
    mention = Mention(start=start, end=start + len(name), type=kind, links=links)
    return Document(text=before + name, mentions=[mention])


def links(pipeline, name, kind="Disease", before=""):
    return pipeline(mentioning(name, kind, before=before), given="mentions").mentions[0].links


@pytest.fixture
def toy(tmp_path):
    """Build a linker in which the nth name, with its synonyms after bars, is T:n."""

    def toy(*names, corpus=()):
        lists = [name.split("|") for name in names]
        concepts = [Concept(f"T:{n}", a, "Disease", rest) for n, (a, *rest) in enumerate(lists, 1)]
        corpus = [Pipeline([])(each, given="links") for each in corpus]
        build_linker(tmp_path / "links", concepts, corpus, strict_types=())
        return Pipeline([Linker(tmp_path / "links")])

    return toy


@pytest.mark.parametrize(
    ("names", "query", "expected"),
    [
        (["back pain"], "BACK PAIN", ["T:1"]),
        (["alpha-synuclein", "beta-synuclein"], "β\u2011synuclein", ["T:2"]),
        (["type 1 diabetes", "type 2 diabetes"], "type II diabetes", ["T:2"]),
        (["type 1 diabetes", "type 2 diabetes"], "type I diabetes", ["T:1"]),
        (["type 1 diabetes", "asthma"], "type 2 diabetes", []),
        (["fragile X", "fragile 10"], "fragile X", ["T:1"]),
        (["camel", "aspirin"], "zorcamelimab", []),
        (["hypertension"], "hypotension", []),
        (["Hodgkin lymphoma", "asthma"], "non-Hodgkin lymphoma", []),
        (["low blood pressure", "asthma"], "raised blood pressure", []),
        (["anemia", "tumor"], "anaemias", ["T:1"]),
        (["myocardial ischemia", "asthma"], "ischaemic myocardium", ["T:1"]),
        (["thrombocytopenia", "asthma"], "thrombocytopnia", ["T:1"]),
        (["renal failure", "hepatic failure"], "renal and hepatic failure", ["T:1", "T:2"]),
        (["pancreatitis", "acute hemorrhagic pancreatitis"], "acute pancreatitis", ["T:1"]),
        (["asthma"], "?!", []),
    ],
)
def test_names_link_through_their_variants_but_not_to_other_things(toy, names, query, expected):
    assert [link.id for link in links(toy(*names), query)] == expected


def test_a_shared_name_has_a_score_that_shows_the_doubt(toy):
    linker = toy("coryza|cold", "chill|cold")
    [shared], [own] = links(linker, "cold"), links(linker, "coryza")
    assert shared.id == "T:1"
    assert shared.score == pytest.approx(own.score / 2)


def test_synonyms_are_learned_but_ids_are_never_invented(toy, caplog):
    corpus = [mentioning("heart attack", "Disease", "T:1"), mentioning("gout", "Disease", "T:9")]
    linker = toy("myocardial infarction", corpus=corpus)
    assert [(each.id, each.method) for each in links(linker, "Heart attacks")] == [
        ("T:1", "learned")
    ]
    assert links(linker, "gout") == []
    assert "not in the terminology, not learned: 1 (first: T:9)" in caplog.text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Tylenol", "Acetaminophen"),
        ("Lipitor", "Atorvastatin"),
        ("erlotinib", "Erlotinib Hydrochloride"),
        ("pembrolizumab", "pembrolizumab"),
        ("amphothericin B", "Amphotericin B"),
        ("prednisone", "Prednisone"),
        ("prednisolone", "Prednisolone"),
    ],
)
def test_bundled_drugs(pipeline, name, expected):
    assert [link.name for link in links(pipeline, name, "Chemical")] == [expected]


@pytest.mark.parametrize(
    "name", ["zorcamelimab", "clozapone", "atorvastatan", "zorvatinib sodium", "9-fluoro-ketamine"]
)
def test_an_unknown_drug_takes_no_other_drugs_id(pipeline, name):
    assert links(pipeline, name, "Chemical") == []


def test_a_short_form_means_what_its_document_says(pipeline):
    def name_of(before):
        return [link.name for link in links(pipeline, "PD", before=before)]

    assert name_of("Panic disorder (PD). ") == ["Panic Disorder"]
    assert name_of("Parkinson's disease (PD). ") == ["Parkinson Disease"]
    assert links(pipeline, "ZA", "Chemical", before="Zorcamelimab (ZA). ") == []


def test_a_corpus_sense_of_a_name_needs_the_corpus_context(pipeline):
    assert links(pipeline, "hepatitis")[0].name == "Hepatitis"
    assert "Drug Induced" in pipeline("Isoniazid caused hepatitis.").mentions[1].links[0].name


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("cancer of the ureter or bladder", ["cancer of the ureter", "cancer of the bladder"]),
        ("cleft lip and palate", ["cleft lip", "cleft palate"]),
        ("leg, arm and back pain", ["leg pain", "arm pain", "back pain"]),
        ("back pain", []),
    ],
)
def test_coordinations_are_spelled_out(name, parts):
    assert conjuncts(name) == parts
