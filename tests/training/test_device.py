"""No GPU is at hand, so torch's `meta` device stands in for one."""

import numpy as np
import pytest

from bioglean.errors import UsageError

torch = pytest.importorskip("torch", reason="needs the train extra")
from torch.utils._python_dispatch import TorchDispatchMode  # noqa: E402
from torch.utils._pytree import tree_leaves  # noqa: E402


class OneDevice(TorchDispatchMode):
    """Refuses, as a GPU does, an operation on tensors that lie apart."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        tensors = [each for each in tree_leaves((args, kwargs)) if torch.is_tensor(each)]
        assert len({each.device for each in tensors if each.ndim}) <= 1, operation
        if operation is torch.ops.aten._local_scalar_dense.default and args[0].is_meta:
            return False  # transformers asks whether a batch is free of padding.
        return operation(*args, **(kwargs or {}))


class CheckedError(Exception):
    pass


@pytest.mark.parametrize("network", ["entities", "relations", "encoder"])
def test_every_tensor_follows_the_network(train, monkeypatch, request, network):
    from bioglean.training.loop import Trainer

    def fit(self, network, task, schedule, rates=None):
        network.to("meta").train()
        with OneDevice():
            next(iter(task.losses(network, np.random.default_rng(0)))).backward()
            task.score(network.eval())
        raise CheckedError

    monkeypatch.setattr(Trainer, "fit", fit)
    # Such a tensor has no values to give back.
    monkeypatch.setattr(torch.Tensor, "cpu", lambda x: torch.zeros(x.shape) if x.is_meta else x)
    options = {"stages": [network]}
    if network == "encoder":
        options = {"encoder": request.getfixturevalue("tiny_encoder")}
    with pytest.raises(CheckedError):
        train(f"meta-{network}", **options)


@pytest.mark.parametrize(
    ("name", "message"), [("cuda:99", "Leave it out to train on the CPU"), ("gpu", "no device")]
)
def test_a_missing_device_is_a_clear_error(train, name, message):
    with pytest.raises(UsageError, match=message):
        train("nowhere", device=name)
