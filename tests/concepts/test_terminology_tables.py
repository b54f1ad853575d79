import gzip
import io

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter

import bioglean
from bioglean import Concept
from bioglean.errors import InputError

GOUT = Concept("M10", "Gout", "Concept", ["podagra", "urate arthritis"])
ASTHMA = Concept("J45", "Asthma, allergic", "Concept")


@pytest.fixture
def concepts(file):
    return lambda name, content, **options: bioglean.read_terminology(
        file(name, content), **options
    )


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


CLEAN = 'code,name,synonyms\nM10,Gout,podagra|urate arthritis\nJ45,"Asthma, allergic",\n'
SAVED = {
    "clean.csv": CLEAN,
    "zipped.csv.gz": gzip.compress(CLEAN.encode(), mtime=0),
    "wide.csv": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "titled.csv": "Our codes\nExported,2024-03-01\n\n" + CLEAN + ",,\n",
    "semicolons.csv": "CODE;Name;Alias\nM10;Gout;podagra##urate arthritis\nJ45;Asthma, allergic\n",
    "chinese.tsv": "序号\t疾病名称\t疾病编码\t别名\n1\tGout\tM10\tpodagra；urate arthritis\n"
    "2\tAsthma, allergic\tJ45\n",
    "bare.txt": "M10\tGout\tpodagra\turate arthritis\nJ45\tAsthma, allergic\n",
    "repeated.tsv": "Title\nM10\tGout\nJ45\tAsthma, allergic\nM10\tpodagra\nM10\turate arthritis\n",
    "foreign.tsv": "Kode\tTitel\nM10\tGout\nM10\tpodagra\nM10\turate arthritis\n"
    "J45\tAsthma, allergic\n",
    "numbered.tsv": "1\tM10\tGout\tpodagra|urate arthritis\n2\tJ45\tAsthma, allergic\n",
    "name-first.tsv": "Gout\tM10\tpodagra|urate arthritis\nAsthma, allergic\tJ45\n",
    "sheets.xlsx": workbook(
        Notes=[["Read me"]],
        Codes=[[], ["", "M10", "Gout", "podagra|urate arthritis"], ["", "J45", ASTHMA.name]],
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(concepts, name):
    assert concepts(name, SAVED[name]) == [GOUT, ASTHMA]


def test_parquet_may_hold_lists_of_synonyms(tmp_path):
    table = {"id": ["M10", "J45"], "label": ["Gout", ASTHMA.name], "synonyms": [GOUT.synonyms, []]}
    pyarrow.parquet.write_table(pyarrow.table(table), tmp_path / "t.parquet")
    assert bioglean.read_terminology(tmp_path / "t.parquet") == [GOUT, ASTHMA]


@pytest.mark.parametrize("header", [[], [["code", "name"]]])
def test_codes_stay_text(concepts, header):
    codes = ["001.10", "00.0100", "1E5", "A01.003+G01*"]
    rows = header + [[code, "name of it"] for code in codes]
    text = "\n".join(map(",".join, rows))
    for read in (concepts("t.csv", text), concepts("t.xlsx", workbook(Sheet=rows))):
        assert [each.id for each in read] == codes


def test_a_code_that_a_sheet_made_a_number_is_reported(concepts, caplog):
    assert concepts("t.xlsx", workbook(S=[["code", "name"], [1.1, "Cholera"]]))[0].id == "1.1"
    assert "may have lost zeros: 1" in caplog.text


def test_a_standard_term_is_its_own_id(concepts):
    assert concepts("t.csv", "股骨,股骨\n股骨,大腿骨\n髌骨,膝盖骨\n") == [
        Concept("股骨", "股骨", "Concept", ["大腿骨"]),
        Concept("髌骨", "髌骨", "Concept", ["膝盖骨"]),
    ]


def test_a_tab_or_a_semicolon_may_be_part_of_a_name(concepts):
    first, *_ = concepts("t.csv", "CML,t(9;22) leukemia; CGL\nfemur,thigh\tbone\ntibia,shin\n")
    assert first.names == ["CML", "t(9;22) leukemia", "CGL"]


def test_dates_and_counts_are_not_taken_for_codes(concepts):
    assert concepts("t.csv", "name,added,uses\nGout,2024-03-01,12\n")[0].id == "Gout"


def test_commas_do_not_split_a_plain_list(concepts):
    names = ["Asthma, allergic", "Diabetes, type 2", "name", '"Wet" lung']
    assert [each.id for each in concepts("t.txt", "\n".join(names))] == names


def test_types_parents_and_retired_codes_come_from_their_columns(concepts):
    table = (
        "Parent code,Code,Name,Type,Obsolete,Replaced by\n"
        "M1,M10,Gout,Disease\n,M11,Old gout,Disease,yes,M10\n,X1,Urate,Chemical\n"
    )
    gout = Concept("M10", "Gout", "Disease", [], ["M1"], ["M11"])
    assert concepts("t.csv", table) == [gout, Concept("X1", "Urate", "Chemical")]
    assert concepts("t.csv", table, type="Disease") == [gout]


def test_rows_that_are_left_out_are_counted(concepts, caplog):
    assert len(concepts("t.csv", "code,name\n,Chapter one\nM10,Gout\nM11,\n")) == 1
    assert "rows with no code or no name, left out: 2 (first: " in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,name\nJ45,Asthma, allergic\n", "line 2: has 3 cells under 2 headings"),
        ("gout,120\nasthma,120\n", "column 2 may be codes or counts"),
        ("code,name\n", "holds no concepts"),
        ("", "holds no concepts"),
        ("code,name\nM10,痛风\n".encode("gb18030"), "line 2: this is not UTF-8"),
    ],
)
def test_a_bad_or_ambiguous_table_names_the_cause(concepts, content, message):
    with pytest.raises(InputError, match=message):
        concepts("t.csv", content)


def test_several_files_merge(file):
    more = file("more.jsonl", '{"id": "M10", "name": "gouty attack"}\n')
    gout, _ = bioglean.read_terminology([file("t.csv", CLEAN), more])
    assert gout.names == ["Gout", "podagra", "urate arthritis", "gouty attack"]
