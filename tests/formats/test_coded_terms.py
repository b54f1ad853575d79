import pytest

import bioglean
from bioglean import CodedTerm
from bioglean.errors import InputError

CODED = [CodedTerm("gout + asthma", ("M10", "J45")), CodedTerm("tired", ())]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("bare.tsv", "gout + asthma\tM10##J45\ntired\tO\n", {}),
        ("chinese.tsv", "原始词\t标准词\ngout + asthma\tM10 ## O##J45\ntired\tO\n", {}),
        ("titled.csv", "March\n\nID;Code;Term\n1;M10##J45;gout + asthma\n;;\n2;O;tired\n", {}),
        ("own.csv", "dx,ours\ngout + asthma,M10##J45\ntired,O\n", {"header": True}),
        (
            "chosen.csv",
            "id,dx,ours\n1,gout + asthma,M10##J45\n2,tired,O\n",
            {"column": "DX", "answer_column": 3},
        ),
        (
            "mapped.csv",
            "code,term,mapped_code,name,score,method,review\n"
            "7,gout + asthma,M10##J45,Gout,0.5,exact,True\n8,tired,O,,,,True\n",
            {},
        ),
    ],
)
def test_terms_and_answers_are_found(file, name, content, options):
    assert bioglean.read_coded_terms(file(name, content), **options) == CODED


def test_an_empty_answer_is_a_row_not_coded_yet(file, caplog):
    path = file("t.tsv", "term\tanswer\ngout\tM10\nasthma\t\n")
    assert bioglean.read_coded_terms(path) == [CodedTerm("gout", ("M10",))]
    assert "rows not coded yet, left out (O means no answer): 1" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,gout,M10\n", "--column and --answer-column"),
        ("id,dx,code\n1,gout,M10\n", "Its headings are 'id', 'dx', 'code'. Name or number it"),
        ("term,answer\ngout,\n", "holds no term that has an answer"),
    ],
)
def test_columns_are_not_guessed(file, content, message):
    with pytest.raises(InputError, match=message):
        bioglean.read_coded_terms(file("t.csv", content))


def test_the_chinese_pairs_are_read_whole(data):
    for name, count in {"cdn-train": 6000, "yidu-dev": 1000}.items():
        assert len(bioglean.read_coded_terms(data / "chinese" / f"{name}.tsv")) == count
