import csv

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import bioglean
from bioglean import Document, Evidence, Link, Mention, Relation
from bioglean.errors import InputError
from bioglean.formats.tables import writers

CLEAN = 'pmid,title,abstract,year,ward\n007,Rash,"Sjögren, then; ""pain"".",2020,B\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.csv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.txt", CLEAN.encode("utf-16")),
        (
            "a.csv",
            "Title;;;;\n\n;;;;\nPMID; TITLE ;Abstract;Year;ward\n;;;;\n"
            '007;Rash;"Sjögren, then; ""pain"".";2020;B;\n',
        ),
        (
            "a.tsv",
            "My export, May\nPubMed ID\tTitle\tAbstract\tYear\tward\n"
            '007\tRash\tSjögren, then; "pain".\t2020\tB\n',
        ),
    ],
)
def test_a_table_as_people_save_it(read, name, content):
    [document] = read(name, content)
    assert (document.id, document.text) == ("007", 'Rash Sjögren, then; "pain".')
    assert document.meta == {"title": "Rash", "year": 2020, "ward": "B"}


def test_a_quotation_mark_in_plain_tsv_swallows_no_rows(read):
    documents = read("a.tsv", 'id\ttext\n1\t"Open\n2\tplain\n3\t"Quoted" start\n4\tend\n')
    assert [each.text for each in documents] == ['"Open', "plain", '"Quoted" start', "end"]


def test_another_column_must_be_named(read):
    content = "病历,诊断\n1,糖尿病\n"
    with pytest.raises(InputError, match=r"headings are '病历', '诊断'.*--column"):
        read("a.csv", content)
    assert read("a.csv", content, column="诊断")[0].text == "糖尿病"


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("Notes").write(0, 0, "Exported in May")
        sheet = workbook.add_worksheet("Papers")
        for row, cells in {
            0: ["Search results"],
            2: ["PMID", "Abstract"],
            4: [12, "Rash."],
        }.items():
            sheet.write_row(row, 1, cells)
    assert [(each.id, each.text) for each in bioglean.read(tmp_path / "a.xlsx")] == [
        ("12", "Rash.")
    ]
    assert "left out: 1 (first: Notes)" in caplog.text


def test_parquet_with_empty_cells(tmp_path):
    table = pyarrow.table({"id": [1, 2], "Text": ["Rash.", None]})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    documents = bioglean.read(tmp_path / "a.parquet")
    assert [(each.id, each.text) for each in documents] == [("1", "Rash."), ("2", "")]


def paper(name, score, text="Lead gave gout.", disease="001.10"):
    mentions = [
        Mention(start=0, end=4, type="Chemical", score=0.9, links=[Link("C:1", "Lead")]),
        Mention(start=10, end=14, type="Disease", score=0.5, links=[Link(disease, "Gout")]),
    ]
    evidence = [Evidence(0, len(text))]
    stated = Relation(
        type="CID", level="concept", head="C:1", tail=disease, score=score, evidence=evidence
    )
    return Document(id=name, text=text, mentions=mentions, relations=[stated] if score else [])


def table(path, documents, **options):
    bioglean.write(documents, path, **options)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_summary_ranks_by_distinct_documents(tmp_path):
    documents = [
        *[paper("a", 0.99, disease="D:2")] * 3,
        paper("b", 0.6),
        paper("c", 0.8, "Lead, so, gout."),
        paper("d", None),
        paper("e", 0.7),
        Document(id="e", text="", deleted=True),
    ]
    first, second = table(tmp_path / "a.csv", documents, table="summary")
    assert first == {
        "type": "CID",
        "head": "C:1",
        "head_name": "Lead",
        "tail": "001.10",
        "tail_name": "Gout",
        "documents": "2",
        "cooccurrences": "3",
        "cooccurrences_only": "1",
        "score": "0.8",
        "document_ids": "c##b",
        "evidence": "Lead, so, gout. ## Lead gave gout.",
    }
    assert (second["tail"], second["documents"]) == ("D:2", "1")


def test_filters_leave_relations_their_names(tmp_path):
    documents, path = [paper("a", 0.9), paper("b", 0.6)], tmp_path / "a.csv"
    rows = table(path, documents, table="relations", min_score=0.7, types=["chemical"])
    assert [(row["document"], row["tail_name"]) for row in rows] == [("a", "Gout")]
    assert [row["text"] for row in table(path, documents, min_score=0.7)] == ["Lead", "Lead"]
    assert table(path, documents, table="relations", relations=["Treats"]) == []


def test_relations_between_mentions_get_their_sentence(tmp_path):
    document = paper("a", None, "Lead gave gout. It hurt.")
    document.relations = [Relation(type="Causes", head="T1", tail="T2")]
    [row] = table(tmp_path / "a.csv", [document], table="relations")
    assert (row["head"], row["tail_name"], row["evidence"]) == ("C:1", "Gout", "Lead gave gout.")


def sheet(workbook, name):
    return workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()


def test_a_formula_stays_text(tmp_path):
    documents = [paper("=SUM(A1)", 0.9)]
    assert table(tmp_path / "a.csv", documents)[0]["document"] == "'=SUM(A1)"
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    bioglean.write(documents, tmp_path / "a.xlsx")
    workbook = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert workbook.sheet_names == ["mentions", "relations", "summary"]
    row = sheet(workbook, "relations")[1]
    assert row[:7] == ["=SUM(A1)", "CID", "C:1", "Lead", "001.10", "Gout", 0.9]


def test_a_workbook_loses_no_row_and_no_long_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "SHEET_ROWS", 3)
    long = "Lead gave gout." + "x" * 40_000
    bioglean.write([paper("a", 0.9, long), paper("b", None)], tmp_path / "a.xlsx")
    workbook = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert [row[0] for row in sheet(workbook, "mentions 2")] == [
        "document",
        "b",
        "b",
    ]
    row = sheet(workbook, "relations")[1]
    assert row[7] + "".join(row[10:]) == long


def test_parquet_has_typed_columns_even_when_the_run_stops(tmp_path):
    def documents():
        yield paper("a", 0.9)
        raise InputError("cut off")

    with pytest.raises(InputError):
        bioglean.write(documents(), tmp_path / "a.parquet")
    written = pyarrow.parquet.read_table(tmp_path / "a.parquet.partial")
    assert written["start"].to_pylist() == [0, 10]
    assert not (tmp_path / "a.parquet").exists()
