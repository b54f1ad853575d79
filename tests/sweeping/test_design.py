import tomllib

import pytest

from bioglean import Document
from bioglean.errors import InputError
from bioglean.sweeping.design import read_design
from bioglean.sweeping.dotted import as_toml, flattened
from bioglean.sweeping.folds import cross_folds
from bioglean.training.corpus import Corpus

VALUES = 'relations.maps = [4, 8]\n"relations.filter_widths" = [[1], [2, 3]]\n'


def test_a_grid_has_every_combination_over_the_fixed_settings(file):
    design = read_design(file("a.toml", f"[relations]\nhidden = 5\nmaps = 6\n[sweep]\n{VALUES}"))
    relaters = [each.config.relations for each in design.variants]
    assert [(x.maps, x.filter_widths, x.hidden) for x in relaters] == [
        (4, (1,), 5),
        (4, (2, 3), 5),
        (8, (1,), 5),
        (8, (2, 3), 5),
    ]
    assert list(design.stages) == ["relations"]


def test_one_at_a_time_starts_from_the_baseline(file):
    design = read_design(file("a.toml", f'[sweep]\ndesign = "one-at-a-time"\n{VALUES}'))
    changes = [list(each.changes.values()) for each in design.variants]
    assert changes == [[], [4], [8], [[1]], [[2, 3]]]


def test_a_variant_means_what_it_would_to_train(file):
    vectors = file("deep/a.vec", "")
    sweep = 'vectors = ["a.vec", "default"]\nentities.epochs = [2]\nentities.lexicon = ["x.tsv"]'
    first, second = read_design(file("deep/a.toml", f"[sweep]\n{sweep}")).variants
    assert (first.vectors, second.vectors) == (str(vectors), "default")
    assert first.config.entities.lexicon == str(vectors.with_name("x.tsv"))
    assert not first.config.entities.early_stopping


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", r"has no \[sweep\] table"),
        ("[sweep]\nrelations.map = [1]", "no such setting; the nearest is relations.maps"),
        ("[sweep]\nrelations.maps = 4", "relations.maps: expected a list"),
        ("[sweep]\nrelations.maps = [4, 0]", "relations.maps = 0: Expected `int` >= 1"),
        ("[sweep]\nrelations.filter_widths = [3, 5]", "Each value is a list"),
        ("[sweep]\nvectors = [1]", "vectors = 1: Expected `str`"),
        ("[sweep]\nfolds = 1", "folds"),
        ("[relations]\nmap = 1\n[sweep]", "unknown field `map`"),
    ],
)
def test_a_wrong_sweep_names_its_file_and_setting(file, content, message):
    with pytest.raises(InputError, match=f"a.toml: .*{message}"):
        read_design(file("a.toml", content))


def test_settings_survive_being_written():
    tables = {
        "a": {"b.c": [{"name": 'α "x"\n'}], "d": [1e-5, 2.0]},
        "e": True,
        "rename": {"基": ""},
    }
    assert tomllib.loads(as_toml(flattened(tables))) == tables


def test_each_document_is_scored_once_and_never_beside_its_own_text():
    corpora = [
        Corpus(name, [Document(text=str(n)) for n in numbers])
        for name, numbers in {"a": [*range(9), 0], "b": range(8, 15)}.items()
    ]
    folds = cross_folds(corpora, 3)
    assert sum(len(fold.scored) for fold in folds) == 17
    for fold in folds:
        scored = {each.text for each in fold.scored}
        learned = {each.text for corpus in fold.corpora for each in corpus.documents}
        assert (len(scored), len(learned), scored & learned) == (5, 10, set())
