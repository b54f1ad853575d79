import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

import bioglean
from bioglean.cli.app import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def pipeline():
    return bioglean.load()


@pytest.fixture(scope="session")
def data():
    if "BIOGLEAN_DATA" not in os.environ:
        pytest.skip("needs the public corpora; set BIOGLEAN_DATA to their folder")
    return Path(os.environ["BIOGLEAN_DATA"])


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples" / "abstracts.jsonl"


@pytest.fixture
def run(capsys):
    """Run the command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def file(tmp_path):
    """Write a file of text or bytes, and return its path."""

    def file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return file


@pytest.fixture
def read(file):
    """Write a file, and return its documents."""
    return lambda name, content, **options: list(bioglean.read(file(name, content), **options))


@pytest.fixture
def read_past_errors(read):
    """Write a file, and return the ids of its documents and the errors of its bad records."""

    def read_past_errors(name, content):
        errors = []
        documents = read(name, content, on_bad_record=errors.append)
        return [document.id for document in documents], [str(error) for error in errors]

    return read_past_errors
