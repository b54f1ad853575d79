import json

import pytest

import bioglean
from bioglean import Document, Mention, Relation
from bioglean.errors import UsageError
from bioglean.labels import Relabelling, types_in


def corpus(*types, labelled=None):
    mentions = [Mention(id=f"T{n}", start=n, end=n + 1, type=x) for n, x in enumerate(types)]
    relations = [Relation(type="Binds", head="T0", tail="T1")]
    return [
        Document(
            id=types[0], text="abcd", mentions=mentions, relations=relations, labelled=labelled
        )
    ]


CORPORA = {"one/train.jsonl": corpus("A", "B", "x:C"), "two/train.jsonl": corpus("B", "A")}


def relabelled(rename, labelled=(), corpora=CORPORA):
    rules = Relabelling(rename, labelled)
    rules.check(corpora, applied=rules)
    return [(types_in(each), each[0].labelled) for each in rules.apply(corpora).values()]


def test_types_merge_and_a_files_own_rule_wins():
    rules = {"A,B": "D", "two/train.jsonl:B": "E", "x:C": "C", "Binds": "Joins"}
    assert relabelled(rules) == [(["D", "C", "Joins"], None), (["E", "D", "Joins"], None)]


def test_a_dropped_type_is_unknown_and_takes_its_relations_along():
    assert relabelled({"two/train.jsonl:A": ""})[1] == (["B"], ["B", "Binds"])


def test_a_merged_type_is_labelled_only_if_all_its_parts_are():
    corpora = {"a": corpus("A", "B", "C", labelled=["A", "C"])}
    assert relabelled({"A,B": "D"}, corpora=corpora)[0][1] == ["C"]


def test_a_corpus_may_be_labelled_for_a_type_that_it_lacks():
    assert [each[1] for each in relabelled({}, ["two/train.jsonl:x:C"])] == [None, ["x:C"]]


@pytest.mark.parametrize(
    "rules", [({"a": "D"}, ()), ({"two/train.jsonl:x:C": "D"}, ()), ({"A": "D"}, ["A"])]
)
def test_a_rule_that_matches_nothing_lists_the_types(rules):
    with pytest.raises(UsageError, match=r"There is no type .* two/train\.jsonl has .*Binds"):
        relabelled(*rules)


def test_evaluate_renames_the_gold_and_the_predictions(run, file, tmp_path):
    gold, guess = tmp_path / "gold.jsonl", tmp_path / "guess.jsonl"
    bioglean.write(corpus("A", "B"), gold)
    bioglean.write(corpus("A", "D"), guess)
    config = file("a.toml", 'labelled = ["other:Z"]\n[rename]\n"A,B" = "D"\n"other:Y" = "Z"')
    for options in (["--rename", "A=D", "--rename", "B=D"], ["--config", config]):
        report = json.loads(run("evaluate", gold, "--predicted", guess, "--json", *options).out)
        assert {kind: x["correct"] for kind, x in report["mentions"].items()} == {"D": 2, "all": 2}
    assert run("evaluate", gold, "--rename", "A").status == 2
