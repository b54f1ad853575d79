"""The formats that hold annotations."""

import json

import pytest

import bioglean
from bioglean.errors import InputError


def mentions(document):
    return [(m.start, m.end, m.type, *(link.id for link in m.links)) for m in document.mentions]


def bioc(*passages):
    return json.dumps({"documents": [{"id": "1", "passages": list(passages)}]}, indent=1)


def passage(offset, text, *annotations):
    return {
        "offset": offset,
        "text": text,
        "annotations": [
            {"text": name, "infons": {"type": "D"}, "locations": [{"offset": at, "length": size}]}
            for name, at, size in annotations
        ],
    }


@pytest.mark.parametrize("offset", [24, 26])
def test_bioc_offsets_in_characters_or_bytes(read, offset):
    text = "IFN-γ and β-carotene in psoriasis"
    [document] = read("a.json", bioc(passage(0, text, ("psoriasis", offset, 9))))
    assert mentions(document) == [(24, 33, "D")]


def test_bioc_passages_placed_by_bytes(read):
    [document] = read(
        "a.json", bioc(passage(0, "IFN-γ"), passage(7, "β α rash", ("α rash", 10, 7)))
    )
    assert (document.text, mentions(document)) == ("IFN-γ β α rash", [(8, 14, "D")])


@pytest.mark.parametrize("ending", ["xml", "json", "pubtator"])
def test_a_gap_between_bioc_passages_keeps_offsets(read, tmp_path, ending):
    documents = read(
        "a.json", bioc(passage(0, "Title"), passage(15, "Myalgia was common.", ("Myalgia", 15, 7)))
    )
    bioglean.write(documents, tmp_path / f"b.{ending}")
    [again] = bioglean.read(tmp_path / f"b.{ending}")
    assert mentions(documents[0]) == mentions(again) == [(15, 22, "D")]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda doc: [{"documents": [doc]}],
        lambda doc: {"PubTator3": [doc]},
        lambda doc: [doc],
        lambda doc: doc,
    ],
)
def test_bioc_json_in_each_wrapping(read, wrap):
    [document] = read("a.json", json.dumps(wrap({"id": 4, "passages": [passage(0, "Rash.")]})))
    assert (document.id, document.text) == ("4", "Rash.")


def test_a_huge_bioc_offset_is_refused_and_not_padded(read):
    with pytest.raises(InputError, match="over the limit"):
        read("a.json", bioc(passage(10**12, "Rash.")))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_deeply_nested_json_is_refused(read, name):
    with pytest.raises(InputError, match="nested"):
        read(
            name,
            '{"text": "", "meta":\n' * (name == "a.json") + '{"a":' * 100_000 + "1" + "}" * 100_000,
        )


PUBTATOR = "7|t|Renal and liver injury.\n7|a|A12V|was found.\n"


def test_a_variant_id_stays_whole_and_the_last_column_is_kept(read):
    [document] = read("a.txt", PUBTATOR + "7\tAssociation\tp|SUB|A|12|V\tT:4\tNovel\n")
    [relation] = document.relations
    assert (relation.head, relation.tail) == ("p|SUB|A|12|V", "T:4")
    assert relation.attributes == {"novel": "Novel"}


@pytest.mark.parametrize(
    ("kind", "cell", "ids"),
    [
        ("Disease", "T:1|T:2\trenal injury|liver injury", ["T:1", "T:2"]),
        ("Disease", " D007674+OMIM:123 ", ["MESH:D007674", "OMIM:123"]),
        ("Disease", "D007674|-1", ["MESH:D007674"]),
        ("Disease", "A01.003+G01*", ["A01.003+G01*"]),
        ("Disease", "-", []),
        ("Gene", "12,34(Tax:10090);56", ["NCBIGene:12", "NCBIGene:34", "NCBIGene:56"]),
        ("Variant", "c|DEL|1_2|,rs5", ["c|DEL|1_2|", "dbSNP:rs5"]),
    ],
)
def test_pubtator_ids(read, kind, cell, ids):
    [document] = read("a.txt", PUBTATOR + f"7\t0\t22\tRenal and liver injury\t{kind}\t{cell}\n")
    assert mentions(document) == [(0, 22, kind, *ids)]


def test_a_shifted_mention_is_moved_and_counted(read, caplog):
    [document] = read("a.txt", PUBTATOR + "7\t11\t23\tliver injury\tDisease\n")
    assert mentions(document) == [(10, 22, "Disease")]
    assert "moved to where their text stands: 1" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        (
            "a.pubtator",
            "1|t|A\n\n2|t|B\n2\t0\t90\tB?\tD\n\n3|t|C\n",
            "line 4: document 2: a mention at 0-90",
        ),
        ("a.jsonl", '{"id":1,"text":""}\n{"id":2}\n{"id":3,"text":""}', "line 2: Object missing"),
        ("a.jsonl", '{"id":1,"text":""}\n{oops\n{"id":3,"text":""}', "line 2: JSON is malformed"),
        (
            "a.txt",
            '1\t"<e1>a</e1> <e2>b</e2>"\n2\t"<e1>a"\nOther\n3\t"<e1>a</e1> <e2>b</e2>"',
            "line 2: the sentence",
        ),
        ("a.csv", "id,text\n1,a\n2,b,c\n3,d\n", "line 3: has 3 cells under 2 headings"),
        ("a.csv", 'id,text\n1,a\n2,"b"c\n3,d\n', "line 3: a quoted cell has a stray"),
    ],
)
def test_a_bad_record_is_reported_with_its_place_and_the_rest_is_read(
    read_past_errors, name, content, error
):
    ids, [message] = read_past_errors(name, content)
    assert ids == ["1", "3"]
    assert f"{name}, {error}" in message


def test_json_lines_may_have_a_title_and_an_abstract_for_text(read):
    [document] = read("a.jsonl", '{"pmid": 5, "title": "Rash", "abstract": "It cleared."}')
    assert (document.id, document.text, len(document.sections)) == ("5", "Rash It cleared.", 2)


def test_json_lines_keep_unknown_fields_and_check_offsets(read):
    [document] = read("a.jsonl", '{"text": "Rash", "ward": 4, "meta": {"year": 2020}}')
    assert (document.id, document.meta) == ("a-1", {"ward": 4, "year": 2020})
    with pytest.raises(InputError, match="mention T1 ends at 9 but the text has 4 characters"):
        read("a.jsonl", '{"text": "Rash", "mentions": [{"start": 0, "end": 9, "type": "D"}]}')


@pytest.mark.parametrize(
    "tags",
    ["I-D I-D B-D O I-C", "B-D I-D B-D O B-C", "B-D E-D S-D O S-C", "B-D L-D U-D O U-C"],
)
def test_every_conll_scheme_gives_the_same_mentions(read, tags):
    rows = zip(["back", "pain", "rash", "#", "5-FU"], tags.split(), strict=True)
    [document] = read("a.tsv", "".join(f"{word}\t{tag}\n" for word, tag in rows))
    assert mentions(document) == [(0, 9, "D"), (10, 14, "D"), (17, 21, "C")]
    assert document.tokens[-1] == (17, 21)


def test_conll_documents_hold_their_sentences(read):
    start = "-DOCSTART- -X- O O\n\n"
    first, second = read("eng.testa", f"{start}a DT I-NP I-X\n\nb DT I-NP I-X\n\n{start}c DT O O\n")
    assert (first.sentences, mentions(first)) == ([(0, 1), (2, 3)], [(0, 1, "X"), (2, 3, "X")])
    assert second.text == "c"


def test_a_list_of_terms_is_not_taken_for_conll(read):
    assert read("a.txt", "Hepatitis B\nVitamin E\n")[0].text == "Hepatitis B\nVitamin E\n"


def test_semeval_gives_the_direction_of_a_relation(read):
    content = '8\t"A <e1>rash</e1> from <e2>heat</e2>."\nCause-Effect(e2,e1)\nComment:\n'
    [document] = read("TRAIN.TXT", content)
    assert (document.text, [each.text for each in document.mentions]) == (
        "A rash from heat.",
        ["rash", "heat"],
    )
    assert [(r.type, r.head, r.tail) for r in document.relations] == [("Cause-Effect", "e2", "e1")]


BRAT = (
    "R1\tCauses Arg1:T2 Arg2:T1\nT1\tD 7 10;20 24\tleg pain\nT2\tC 0 4\tLead\n"
    "N1\tReference T2 MeSH:D007854\tLead\nA1\tNegated T1\n#1\tAnnotatorNotes T1\tcheck this\n"
    "E1\tEvent:T1 Theme:T2\n"
)


@pytest.mark.parametrize(
    "text",
    ["Lead.\n\nleg and back pain", "Lead.\r\n\r\nleg and back pain", "Lead.\r\nleg and back pain"],
)
def test_a_brat_folder(file, caplog, text):
    file("corpus/deep/a.txt", text)
    file("corpus/annotation.conf", "[entities]")
    [document] = bioglean.read(file("corpus/deep/a.ann", BRAT).parents[1])
    pain, lead = document.mentions
    assert (pain.text, pain.fragments) == ("leg and back pain", [(7, 10), (20, 24)])
    assert pain.attributes == {"Negated": True, "note": "check this"}
    assert (lead.links[0].id, document.relations[0].head) == ("MESH:D007854", "T2")
    assert "events and what refers to them, left out: 1" in caplog.text
