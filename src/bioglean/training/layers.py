"""Layers that the networks share, written for speed on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Dropout from random bytes. Torch's own draws a number for each unit, and on a CPU that
    takes as long as the LSTM."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.cut = min(round(rate * 256), 255)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.cut:
            return values
        words = values.new_empty(-(-values.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.uint8)[: values.numel()].view(values.shape)
        return values * (draws >= self.cut).to(values.dtype).mul_(256 / (256 - self.cut))


class Convolution(nn.Module):
    """A one-dimensional convolution as a matrix product, which needs no set-up for each shape."""

    def __init__(self, inputs: int, maps: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.linear = nn.Linear(inputs * width, maps)

    def forward(self, values: Tensor) -> Tensor:
        """Turn (..., steps, inputs) into (..., steps - width + 1, maps)."""
        shifted = [
            values[..., shift : shift + 1 - self.width or None, :] for shift in range(self.width)
        ]
        maps: Tensor = self.linear(torch.cat(shifted, dim=-1))
        return maps


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """Index a matrix's rows, with a faster gradient than `table[indices]` has."""
    return nn.functional.embedding(indices, table)
