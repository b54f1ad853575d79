import subprocess
import sys

import pytest

import bioglean

CODES = "code,name\nT:1,Neutropenia\nT:2,Gout\n"


@pytest.fixture
def index(run, file, tmp_path):
    """Index `CODES` into the folder `model`."""
    return lambda *options: run("index", file("t.csv", CODES), "-o", tmp_path / "model", *options)


def codes(model, term):
    return [link.id for link in bioglean.load(model).map([term])[0].links]


def test_it_says_what_it_read(index, file, tmp_path):
    status, _, err = index("--examples", file("coded.tsv", "sore big toe\tGout\n"))
    assert status == 0
    assert "t.csv: column 'code': code; column 'name': name" in err
    assert "t.csv: concepts: 2 of type Concept" in err
    assert "coded.tsv: coded terms: 1" in err
    stage = bioglean.info(tmp_path / "model").stages["links"]
    assert [each.name for each in stage.data] == ["t.csv", "coded.tsv"]
    assert codes(tmp_path / "model", "sore big toe") == ["T:2"]


def test_corrected_output_teaches_the_model(index, run, tmp_path):
    model, out = tmp_path / "model", tmp_path / "out.tsv"
    index()
    run("map", "-m", model, "podagra", "-o", out)
    out.write_text(out.read_text().replace("podagra\t", "podagra\tT:2"))
    index("--examples", out)
    assert codes(model, "podagra") == ["T:2"]


def test_a_corpus_teaches_the_type_that_it_has(index, file, tmp_path):
    corpus = file("c.pubtator", "1|t|Podagra.\n1|a|None.\n1\t0\t7\tPodagra\tDisease\tT:2\n")
    status, _, err = index("--examples", corpus)
    assert (status, "Name the type to index with --type" in err) == (1, True)
    index("--examples", corpus, "--type", "Disease")
    assert codes(tmp_path / "model", "podagra") == ["T:2"]


def test_the_base_keeps_its_tagger_its_other_types_and_its_relations(index, tmp_path):
    assert index("--type", "disease", "--base", "default").status == 0
    [relation] = bioglean.load(tmp_path / "model")("Clozapine-induced neutropenia.").relations
    assert (relation.head, relation.tail) == ("MESH:D003024", "T:1")


def test_a_type_that_the_base_never_finds_is_pointed_out(index):
    assert "`extract` will never link to it" in index("--base", "default").err


def test_a_model_may_be_its_own_base(index, tmp_path):
    for options in (["--type", "A"], ["--type", "B", "--base", tmp_path / "model"]):
        index(*options)
    assert bioglean.info(tmp_path / "model").stages["links"].labels == ["B", "A"]
    assert bioglean.load(tmp_path / "model").map(["gout"], type="A")[0].links[0].id == "T:2"


def test_another_folder_is_not_replaced(index, file):
    notes = file("model/notes.txt", "mine")
    assert (index().status, notes.read_text()) == (1, "mine")


def test_it_does_not_import_torch(file, tmp_path):
    program = (
        "import sys, bioglean; bioglean.index(*sys.argv[1:]); assert 'torch' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", program, file("t.csv", CODES), tmp_path / "m"], check=True
    )
