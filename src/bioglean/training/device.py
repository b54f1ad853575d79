"""Where training runs. Every tensor gets there, and back, through this module."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bioglean.errors import UsageError

CPU = torch.device("cpu")


def find_device(name: str) -> torch.device:
    kind, colon, number = name.partition(":")
    if name == "cpu":
        return CPU
    if kind != "cuda" or (colon and not number.isdecimal()):
        raise UsageError(f"There is no device {name!r}; choose cpu, cuda or cuda:NUMBER.")
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if int(number or 0) >= count:
        cause = f"finds {count or 'no'} GPUs" if torch.version.cuda else "is built without CUDA"
        raise UsageError(f"--device {name}: PyTorch {cause}. Leave it out to train on the CPU.")
    return torch.device("cuda", int(number or 0))


def tensors(arrays: Iterable[NDArray[Any]], beside: nn.Module | Tensor) -> tuple[Tensor, ...]:
    """Put arrays where a network, or a tensor, is."""
    device = _device_of(beside)
    return tuple(torch.from_numpy(each).to(device) for each in arrays)


def array(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().cpu().numpy()


def precision(network: nn.Module, *, bfloat16: bool) -> AbstractContextManager[object]:
    return torch.autocast(_device_of(network).type, torch.bfloat16) if bfloat16 else nullcontext()


def random_states(device: torch.device) -> list[Tensor]:
    on_gpu = [torch.cuda.get_rng_state(device)] if device.type == "cuda" else []
    return [torch.get_rng_state(), *on_gpu]


def set_random_states(states: list[Tensor], device: torch.device) -> None:
    torch.set_rng_state(states[0])
    if device.type == "cuda":
        torch.cuda.set_rng_state(states[1], device)


def _device_of(owner: nn.Module | Tensor) -> torch.device:
    return (owner if isinstance(owner, Tensor) else next(owner.parameters())).device
