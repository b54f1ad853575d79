import logging

import pytest

from bioglean.errors import BiogleanError
from bioglean.runtime.manifest import hash_files

torch = pytest.importorskip("torch", reason="needs the train extra")


@pytest.fixture
def interrupt(train, caplog):
    """Train until a message is logged, and then act as Ctrl-C does."""
    caplog.set_level(logging.INFO, "bioglean")
    log = logging.getLogger("bioglean")

    def interrupt(name, message, **options):
        def stop(record):
            if record.getMessage().startswith(message):
                raise KeyboardInterrupt
            return True

        log.addFilter(stop)
        try:
            with pytest.raises(KeyboardInterrupt):
                train(name, **options)
        finally:
            log.removeFilter(stop)

    return interrupt


def test_an_interrupted_run_gives_the_very_same_model(train, interrupt, work, manifest, caplog):
    interrupt("resumed", "entities: epoch 5 ")
    interrupt("resumed", "relations: epoch 3 ")
    assert not (work / "resumed").exists()
    train("resumed")
    for said in ("entities: carrying on after epoch 4", "links: already", "on after epoch 2"):
        assert said in caplog.text
    assert hash_files(work / "resumed") == hash_files(work / "model")
    assert [each.name for each in work.glob("resumed*")] == ["resumed"]


def test_changed_settings_start_afresh_and_say_so(interrupt, caplog):
    interrupt("changed", "entities: epoch 2 ")
    interrupt("changed", "entities: epoch 1 ", rename={"Sign": "Symptom"})
    assert "Changed since the interrupted run: the data." in caplog.text
    assert "carrying on" not in caplog.text


def test_a_checkpoint_with_more_than_plain_data_is_not_loaded(interrupt, work, caplog):
    interrupt("damaged", "entities: epoch 2 ")
    torch.save({"network": BiogleanError()}, work / "damaged.checkpoint/entities.pt")
    interrupt("damaged", "entities: epoch 1 ")
    assert "is damaged, so this stage starts afresh" in caplog.text


def test_two_runs_cannot_train_one_model(train, work):
    from bioglean.training.checkpoint import checkpointing

    with checkpointing(work / "busy", {}), pytest.raises(BiogleanError, match="another run"):
        train("busy")
