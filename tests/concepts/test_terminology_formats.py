import gzip
import json

import pytest

import bioglean
from bioglean import Concept
from bioglean.errors import InputError, UsageError

OBO = r"""format-version: 1.2
! comment

[Term]
id: T:1
name: arthritis ! a remark

[Term]
! comment
id: T:2
name: gout {source="T:0"}
alt_id: T:20
synonym: "\"rich man's\" disease" EXACT layperson [] ! comment
synonym: "podagra" []
synonym: "joint disease" BROAD []
is_a: T:1 ! arthritis

[Term]
id: T:3
name: obsolete gouty arthritis
is_obsolete: true
replaced_by: T:4

[Term]
id: T:4
is_obsolete: true
replaced_by: http://purl.obolibrary.org/obo/T_2

[Typedef]
id: part_of
name: part of
"""
ONTOLOGY = [
    Concept("T:1", "arthritis", "Concept"),
    Concept(
        "T:2",
        "gout",
        "Concept",
        ['"rich man\'s" disease', "podagra"],
        ["T:1"],
        ["T:20", "T:3", "T:4"],
    ),
]
PURL = "http://purl.obolibrary.org/obo/"


def test_obo_keeps_exact_names_parents_and_replaced_ids(file, caplog):
    assert bioglean.read_terminology(file("terms", gzip.compress(OBO.encode()))) == ONTOLOGY
    assert "obsolete terms, left out: 2 (first: T:3)" in caplog.text
    assert "synonyms that are not exact, left out: 1" in caplog.text


def test_an_exclamation_mark_may_be_part_of_a_name(file):
    path = file("t.obo", "[Term]\nid: T:1\nname: !Kung\n[Term]\nid: T:2\nname: Northern !Kung\n")
    assert [each.name for each in bioglean.read_terminology(path)] == ["!Kung", "Northern !Kung"]


def test_obo_graphs_read_as_obo_does(file):
    def retired(code, successor):
        values = [{"pred": f"{PURL}IAO_0100001", "val": successor}]
        return {"id": PURL + code, "meta": {"deprecated": True, "basicPropertyValues": values}}

    synonyms = [{"pred": "hasExactSynonym", "val": each} for each in ONTOLOGY[1].synonyms]
    meta = {
        "synonyms": [*synonyms, {"pred": "hasBroadSynonym", "val": "joint disease"}],
        "basicPropertyValues": [{"pred": "oboInOwl#hasAlternativeId", "val": "T:20"}],
    }
    nodes = [
        {"id": f"{PURL}T_1", "lbl": "arthritis", "type": "CLASS"},
        {"id": f"{PURL}T_2", "lbl": "gout", "type": "CLASS", "meta": meta},
        retired("T_3", "T:4"),
        retired("T_4", f"{PURL}T_2"),
        {"id": f"{PURL}BFO_0000050", "lbl": "part of", "type": "PROPERTY"},
    ]
    edges = [{"sub": f"{PURL}T_2", "pred": "is_a", "obj": f"{PURL}T_1"}]
    content = json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]})
    assert bioglean.read_terminology(file("t.json", content)) == ONTOLOGY


@pytest.fixture
def umls(file):
    atoms = [
        ("C0000001", "ENG", "S", "MSH", "Podagra", "N"),
        ("C0000001", "ENG", "P", "NCI", "Gout", "N"),
        ("C0000001", "ENG", "S", "NCI", "Gout NOS", "O"),
        ("C0000001", "FRE", "P", "MSHFRE", "Goutte", "N"),
        ("C0000002", "ENG", "P", "MSH", "Arthritis", "N"),
        ("C0000003", "ENG", "P", "MSH", "Uricase", "N"),
    ]
    row = "{}|{}|{}|L1|PF|S1|Y|A1||||{}|PT|1|{}|0|{}||\n"
    types = [(1, "T047|B|Disease"), (2, "T047|B|Disease"), (3, "T116|A|Amino Acid, or Protein")]
    file("MRSTY.RRF", "".join(f"C000000{number}|{kind}|AT1||\n" for number, kind in types))
    relation = "C000000{}|A1|AUI|{}|C000000{}|A2|AUI||R1||MSH|MSH|||N||\n"
    file("MRREL.RRF", relation.format(1, "PAR", 2) + relation.format(2, "CHD", 1))
    file("MRCUI.RRF", "C0000008|2001AA|SY|||C0000001|Y|\nC0000009|2001AA|RB|||C0000001|Y|\n")
    return file("MRCONSO.RRF", "".join(row.format(*each) for each in atoms))


def test_umls_gives_preferred_names_parents_and_merged_ids(umls):
    gout, arthritis, _ = bioglean.read_terminology(umls.parent)
    synonyms = ["Podagra", "Goutte"]
    assert gout == Concept("C0000001", "Gout", "Concept", synonyms, ["C0000002"], ["C0000008"])
    assert arthritis.parents == []


@pytest.mark.parametrize(
    ("subset", "names"),
    [
        ({"sources": ["msh"]}, ["Podagra", "Arthritis", "Uricase"]),
        ({"languages": "FRE"}, ["Goutte"]),
        ({"semantic_types": ["T047"]}, ["Gout", "Arthritis"]),
        ({"semantic_types": ["amino acid, or protein"]}, ["Uricase"]),
    ],
)
def test_umls_is_filtered(umls, subset, names):
    assert [each.name for each in bioglean.read_terminology(umls, **subset)] == names


def test_a_filter_that_cannot_apply_is_an_error(umls, file):
    with pytest.raises(InputError, match=r"has no source MESH\. It has MSH, MSHFRE, NCI"):
        bioglean.read_terminology(umls, sources=["MESH"])
    with pytest.raises(UsageError, match="only to MRCONSO"):
        bioglean.read_terminology(file("t.obo", OBO), languages=["ENG"])


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        (
            "DiseaseName DiseaseID AltDiseaseIDs Definition ParentIDs Synonyms",
            "Gout MESH:D000001 DO:DOID:1|OMIM:1 Sore. MESH:C Podagra",
            Concept(
                "MESH:D000001", "Gout", "Disease", ["Podagra"], ["MESH:C"], ["DOID:1", "OMIM:1"]
            ),
        ),
        (
            "ChemicalName ChemicalID CasRN MESHSynonyms CTDCuratedSynonyms",
            "Urate MESH:D000002 1-1-1 a|b c",
            Concept("MESH:D000002", "Urate", "Chemical", ["a", "b", "c"]),
        ),
        (
            "GeneSymbol GeneName GeneID AltGeneIDs Synonyms",
            "UOX uricase 7 8|9 UOXP",
            Concept(
                "NCBIGene:7", "UOX", "Gene", ["uricase", "UOXP"], [], ["NCBIGene:8", "NCBIGene:9"]
            ),
        ),
    ],
)
@pytest.mark.parametrize(("ending", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_ctd_columns_are_named_in_a_comment(file, header, row, expected, ending, separator):
    header, row = (each.replace(" ", separator) for each in (header, row))
    path = file(f"ctd.{ending}", f"# Notes, and terms\n#\n# Fields:\n# {header}\n#\n{row}\n")
    assert bioglean.read_terminology(path) == [expected]


@pytest.fixture
def mesh(file):
    def descriptor(code, name, number, term):
        return (
            f"<DescriptorRecord><DescriptorUI>{code}</DescriptorUI>"
            f"<DescriptorName><String>{name}</String></DescriptorName>"
            f"<TreeNumberList><TreeNumber>{number}</TreeNumber></TreeNumberList>"
            f"<ConceptList><Concept><TermList><Term><String>{term}</String></Term></TermList>"
            "</Concept></ConceptList></DescriptorRecord>"
        )

    records = [
        descriptor("D1", "Arthritis", "C05", "Arthritis"),
        descriptor("D2", "Gout", "C05.1", "Podagra"),
        descriptor("D3", "Uric Acid", "D03", "Urate"),
        descriptor("D4", "Toes", "A01", "Toe"),
    ]
    supplement = (
        '<SupplementalRecordSet><SupplementalRecord SCRClass="3">'
        "<SupplementalRecordUI>C1</SupplementalRecordUI>"
        "<SupplementalRecordName><String>Lead gout</String></SupplementalRecordName>"
        "<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D2"
        "</DescriptorUI></DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>"
        "</SupplementalRecord></SupplementalRecordSet>"
    )
    descriptors = f"<DescriptorRecordSet>{''.join(records)}</DescriptorRecordSet>"
    return [file("supp.xml", supplement), file("desc.gz", gzip.compress(descriptors.encode()))]


def test_mesh_is_typed_by_its_trees(mesh):
    assert bioglean.read_terminology(mesh) == [
        Concept("MESH:C1", "Lead gout", "Disease", [], ["MESH:D2"]),
        Concept("MESH:D1", "Arthritis", "Disease"),
        Concept("MESH:D2", "Gout", "Disease", ["Podagra"], ["MESH:D1"]),
        Concept("MESH:D3", "Uric Acid", "Chemical", ["Urate"]),
    ]
    assert bioglean.read_terminology(mesh[0])[0].type == "Disease"


def test_a_type_is_picked_from_mesh_or_names_all_of_it(mesh):
    assert [each.id for each in bioglean.read_terminology(mesh, type="Chemical")] == ["MESH:D3"]
    assert [each.type for each in bioglean.read_terminology(mesh, type="Topic")] == ["Topic"] * 5


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.obo", '[Term]\nid: T:1\nsynonym: "cut', "line 3: a synonym must stand between"),
        ("t.obo", "[Term]\nname: gout\n", "line 1: this term has no id"),
        ("t.json", '{"graphs": [{"nodes": [', "is cut off"),
        ("t.jsonl", '{"id": "T:1"}', "line 1: .*`name`"),
        ("t.owl", '<?xml version="1.0"?><rdf:RDF/>', "use the .obo or .json release"),
        ("t.xml", "<DescriptorRecordSet><DescriptorRecord>", "the XML is cut off"),
        ("MRCONSO.RRF", "C0000001|ENG|P|L1", "line 1: has 4 fields"),
        ("t.txt", "1|t|Gout.\n1|a|Sore.\n", "a corpus, not a terminology"),
        ("MRSTY.RRF", "C0000001|T047|B|Disease|AT1||", "this is not MRCONSO.RRF"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(file, name, content, message):
    with pytest.raises(InputError, match=message):
        bioglean.read_terminology(file(name, content))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("chinese/anatomy-synonyms.csv", 4198),
        ("chinese/icd10.xlsx", 40_474),
        ("chinese/icd9-procedures.tsv", 9867),
        ("terminologies/CTD_diseases.tsv.gz", 11_865),
        ("terminologies/doid-rare.obo", 3458),
        ("terminologies/hancestro.obo", 1235),
        ("terminologies/hp-2015.obo", 10_972),
        ("terminologies/umls/MRCONSO.RRF", 2),
    ],
)
def test_published_terminologies_are_read_whole(data, name, count):
    assert len(bioglean.read_terminology(data / name)) == count
