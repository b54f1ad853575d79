import pytest

from bioglean import Document, Mention
from bioglean.relations.hierarchy import Hierarchy
from bioglean.relations.labels import Label
from bioglean.relations.pairs import Pairs
from bioglean.text.batch import Batch


def test_a_stated_side_effect_is_one_relation_with_its_sentence(pipeline):
    stated = "Amiodarone-induced thyrotoxicosis developed in two patients."
    [relation] = pipeline(stated).relations
    assert (relation.type, relation.level) == ("CID", "concept")
    assert (relation.head, relation.tail) == ("MESH:D000638", "MESH:D013971")
    assert [(each.start, each.end) for each in relation.evidence] == [(0, len(stated))]


@pytest.mark.parametrize(
    "text",
    [
        "Metformin is used to treat type 2 diabetes.",
        "Ibuprofen did not cause hepatitis in any patient.",
        "We saw no seizures among patients who took bupropion.",
        "Her asthma was well controlled on budesonide.",
    ],
)
def test_a_treatment_or_a_denial_is_not_a_cause(pipeline, text):
    document = pipeline(text)
    assert {each.type for each in document.mentions} >= {"Chemical", "Disease"}
    assert {each.type for each in document.relations} <= {"Negative_Correlation", "Association"}


def test_what_is_only_denied_is_not_laid_on_another_drug(pipeline):
    text = "Cisplatin caused hearing loss. Ondansetron was added and did not cause arrhythmia."
    assert [each.tail for each in pipeline(text).relations if each.type == "CID"] == [
        "MESH:D034381"
    ]


def test_a_drug_with_no_link_still_takes_part(pipeline):
    [relation] = pipeline("Zorcamelimab caused severe pancreatitis in three patients.").relations
    assert (relation.head, relation.tail) == ("text:zorcamelimab", "MESH:D010195")


def test_a_relation_can_span_sentences(pipeline):
    text = "A woman was started on clozapine. Two weeks later she developed agranulocytosis."
    [relation] = pipeline(text).relations
    assert [(each.start, each.end) for each in relation.evidence] == [(0, 33), (34, len(text))]


def test_a_variant_is_related_to_a_disease_in_no_direction(pipeline):
    document = pipeline("The V600E mutation in BRAF is associated with melanoma.")
    found = {(each.head, each.tail, each.directed) for each in document.relations}
    assert ("MESH:D008545", "HGVS:p.Val600Glu", False) in found


@pytest.mark.parametrize("harm", ["death", "toxicity"])
def test_harms_that_the_corpus_never_labels_are_reported(pipeline, harm):
    [relation] = pipeline(f"Colchicine caused {harm} in two patients.").relations
    assert relation.type == "CID"


def test_a_statement_that_recurs_is_one_relation_with_several_pieces_of_evidence(pipeline):
    filler = "The visit was routine. " * 30
    [relation] = pipeline(f"We studied clozapine-induced neutropenia. {filler}" * 3).relations
    assert len(relation.evidence) == 3


def test_an_undirected_pair_of_one_type_is_judged_once():
    mentions = [Mention(start=n, end=n + 1, text=x, type="Gene") for n, x in ((0, "a"), (2, "b"))]
    batch = Batch([Document(text="a b", mentions=mentions)])
    labels = [Label("Binds", [("Gene", "Gene")], directed) for directed in (False, True)]
    assert [len(Pairs(batch, [each], Hierarchy.build([])).heads) for each in labels] == [1, 2]


def test_pairs_grow_with_the_length_of_a_text_and_not_its_square():
    def count(sentences):
        mentions, text = [], ""
        for number in range(sentences):
            for kind in ("Chemical", "Disease"):
                name = f"{kind}{number}"
                mentions.append(
                    Mention(start=len(text), end=len(text + name), text=name, type=kind)
                )
                text += name + " "
            text += ". "
        batch = Batch([Document(text=text, mentions=mentions)])
        return Pairs(batch, [Label("CID", [("Chemical", "Disease")])], Hierarchy.build([])).bounds[
            -1
        ]

    assert 0 < count(1000) < 11 * count(100)
