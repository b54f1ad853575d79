import pytest

from bioglean import Document, Link, Mention, Pipeline
from bioglean.concepts.building import build_linker
from bioglean.concepts.config import LinkerConfig
from bioglean.concepts.coordination import conjuncts
from bioglean.concepts.linker import Linker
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
        build_linker(tmp_path / "links", concepts, corpus, config=LinkerConfig())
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
        (["asthma"], "of the", []),
        (["霍奇金淋巴瘤", "非霍奇金淋巴瘤"], "非何杰金淋巴瘤", ["T:2"]),
        (["1型糖尿病", "2型糖尿病"], "Ⅱ型糖尿病", ["T:2"]),
        (["1型糖尿病", "2型糖尿病"], "二型糖尿病", ["T:2"]),
        (["高血压", "低血压"], "高血壓", ["T:1"]),
        (["HBV感染", "HCV感染"], "ＨＣＶ感染", ["T:2"]),
        (["左肾囊肿", "右肾囊肿"], "右侧肾囊肿", ["T:2"]),
        (["carbon monoxide|CO", "cobalt|Co"], "Co", ["T:2"]),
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
        ("Metformin 500 mg tablets", "Metformin"),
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


def test_a_negated_word_never_links_to_what_it_negates(pipeline):
    names = [link.name for link in links(pipeline, "non-alcoholic pancreatitis")]
    assert "Pancreatitis, Alcoholic" not in names


@pytest.mark.parametrize(
    ("text", "name", "ids"),
    [
        ("Trp53 was deleted in mice.", "Trp53", ["MGI:98834"]),
        ("RAD51 repairs breaks in yeast.", "RAD51", []),
        ("TNF-α rose in these patients.", "TNF-α", ["NCBIGene:7124"]),
        ("We grew HeLa cells overnight.", "HeLa", ["Cellosaurus:CVCL_0030"]),
        ("The BRAF V600E mutation was found.", "V600E", ["HGVS:p.Val600Glu"]),
        ("Carriers of rs334 were excluded.", "rs334", ["dbSNP:rs334"]),
    ],
)
def test_bundled_genes_cell_lines_and_variants(pipeline, text, name, ids):
    found = {each.text: [link.id for link in each.links] for each in pipeline(text).mentions}
    assert found[name] == ids


def test_a_short_form_means_what_its_document_says(pipeline):
    def name_of(before):
        return [link.name for link in links(pipeline, "PD", before=before)]

    assert name_of("Panic disorder (PD). ") == ["Panic Disorder"]
    assert name_of("Parkinson's disease (PD). ") == ["Parkinson Disease"]
    assert links(pipeline, "ZA", "Chemical", before="Zorcamelimab (ZA). ") == []


def linked_in(pipeline, text, kind, *names):
    starts = [text.index(name) for name in names]
    mentions = [
        Mention(start=a, end=a + len(b), type=kind) for a, b in zip(starts, names, strict=True)
    ]
    document = pipeline(Document(text=text, mentions=mentions), given="mentions")
    return [[link.name for link in each.links] for each in document.mentions]


def test_a_code_in_brackets_takes_the_concept_beside_it(pipeline):
    found = linked_in(
        pipeline, "We gave flumazenil (Qx15-1788).", "Chemical", "flumazenil", "Qx15-1788"
    )
    assert found == [["Flumazenil"], ["Flumazenil"]]


def test_a_new_drug_in_brackets_does_not(pipeline):
    text = "We gave an antibiotic (zorcamycin)."
    assert linked_in(pipeline, text, "Chemical", "antibiotic", "zorcamycin")[1] == []


def test_an_undefined_short_form_is_found_among_the_documents_names(pipeline):
    text = "Rats got phlorhizin. The PHZN group lost weight."
    assert linked_in(pipeline, text, "Chemical", "phlorhizin", "PHZN")[1] == ["Phlorhizin"]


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
