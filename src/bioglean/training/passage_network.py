"""The classifiers of a passage with two marked mentions: a CNN, and a BiGRU with attention."""

import torch
from torch import Tensor, nn

from bioglean.relations.mentions.parses import TAGS
from bioglean.relations.mentions.passages import (
    BEFORE,
    FIRST,
    MAX_DISTANCE,
    PADDING,
    ROLES,
    SECOND,
)
from bioglean.training.config import MentionRelaterConfig
from bioglean.training.layers import Convolution, Dropout, rows

_ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh, "sigmoid": torch.sigmoid}
_MARK_WIDTH = 8
_HIDDEN = -1e4


class TokenEncoder(nn.Module):
    """Each step's word, tag, distances to the two mentions, and place among mentions."""

    def __init__(self, config: MentionRelaterConfig, *, vector_width: int, types: int) -> None:
        super().__init__()
        self.projection = (
            nn.Linear(vector_width, config.word_width) if config.word_width else nn.Identity()
        )
        self.dropout = Dropout(config.input_dropout)
        self.is_signed = config.signed_positions
        marks = _MARK_WIDTH * config.marks
        sizes = [(ROLES, marks), (1 + types, marks), (TAGS, config.tag_width)]
        sizes += [(2 * MAX_DISTANCE + 1, config.position_width)] * 2
        # What is switched off is one zero wide, so that the exported graph keeps its input.
        self.tables = nn.ModuleList(
            nn.Embedding(count, width)
            if width
            else nn.Embedding.from_pretrained(torch.zeros(count, 1))
            for count, width in sizes
        )
        self.width = (config.word_width or vector_width) + sum(max(width, 1) for _, width in sizes)

    def forward(self, words: Tensor, word_ids: Tensor, *columns: Tensor) -> Tensor:
        """Return (passages, steps, width), from the parts of `PassageInputs` before `mirror`."""
        *marks, first, second = columns
        marks += [MAX_DISTANCE + (x if self.is_signed else x.abs()) for x in (first, second)]
        vectors = self.dropout(rows(self.projection(self.dropout(words)), word_ids))
        parts = (
            table(ids).to(vectors.dtype) for table, ids in zip(self.tables, marks, strict=True)
        )
        return torch.cat([vectors, *parts], dim=2) * (marks[0] != PADDING)[..., None]


class Cnn(nn.Module):
    """After Nguyen and Grishman (2015); piecewise pooling is that of Zeng et al. (2015)."""

    def __init__(self, config: MentionRelaterConfig, inputs: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(
            Convolution(inputs, config.maps, x) for x in config.filter_widths
        )
        self.widths, self.pooling = config.filter_widths, config.pooling
        self.activation = _ACTIVATIONS[config.activation]
        self.state_width = config.maps * len(self.widths)
        self.width = self.state_width * (3 if self.pooling == "piecewise" else 1)

    def forward(self, tokens: Tensor, roles: Tensor, mirror: Tensor) -> tuple[Tensor, Tensor]:
        """Return each step's state, and each passage's summary."""
        maps = [
            convolve(nn.functional.pad(tokens, (0, 0, (width - 1) // 2, width // 2)))
            for convolve, width in zip(self.filters, self.widths, strict=True)
        ]
        states = self.activation(torch.cat(maps, dim=2))
        roles = roles * (mirror >= 0)  # Unread, it would be missing from the graph's inputs.
        is_real = roles != PADDING
        if self.pooling == "mean":
            return states, _mean(states, is_real)
        pieces = [is_real]
        if self.pooling == "piecewise":
            # Each mention belongs to the pieces on both sides of it.
            pieces = [
                (roles >= first) & (roles <= first + 1 + (first == FIRST))
                for first in (BEFORE, FIRST, SECOND)
            ]
        # No activation falls below -1, so a piece with no step gives a constant.
        maxima = [states.masked_fill(~piece[..., None], -1).max(dim=1).values for piece in pieces]
        return states, torch.cat(maxima, dim=1)


class AttentiveBiGru(nn.Module):
    """After Zhou et al. (2016). Padding comes last in both directions, so it reaches no token."""

    def __init__(self, config: MentionRelaterConfig, inputs: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.GRU(inputs, config.units, batch_first=True) for _ in range(2))
        self.width = self.state_width = 2 * config.units
        self.attention = nn.Linear(self.width, 1, bias=False)

    def forward(self, tokens: Tensor, roles: Tensor, mirror: Tensor) -> tuple[Tensor, Tensor]:
        """Return each step's state, and each passage's summary."""
        backward = self.back(rows(tokens.flatten(0, 1), mirror))[0]
        states = torch.cat([self.ahead(tokens)[0], rows(backward.flatten(0, 1), mirror)], dim=2)
        scores = self.attention(states.tanh()).masked_fill((roles == PADDING)[..., None], _HIDDEN)
        return states, (scores.softmax(dim=1) * states).sum(dim=1).tanh()


class PassageClassifier(nn.Module):
    """Gives (passages, classes) logits for the parts of `PassageInputs`."""

    def __init__(
        self, config: MentionRelaterConfig, *, vector_width: int, types: int, classes: int
    ) -> None:
        super().__init__()
        self.tokens = TokenEncoder(config, vector_width=vector_width, types=types)
        self.reader = (Cnn if config.classifier == "cnn" else AttentiveBiGru)(
            config, self.tokens.width
        )
        self.arguments = (FIRST, SECOND) if config.argument_states else ()
        self.dropout = Dropout(config.dropout)
        self.output = nn.Linear(
            self.reader.width + len(self.arguments) * self.reader.state_width, classes
        )

    def forward(self, words: Tensor, word_ids: Tensor, roles: Tensor, *rest: Tensor) -> Tensor:
        *columns, mirror = rest
        states, summary = self.reader(self.tokens(words, word_ids, roles, *columns), roles, mirror)
        parts = [summary, *(_mean(states, roles == role) for role in self.arguments)]
        logits: Tensor = self.output(self.dropout(torch.cat(parts, dim=1)))
        return logits.float()


def _mean(states: Tensor, is_counted: Tensor) -> Tensor:
    weights = is_counted[:, None].to(states.dtype)
    return (weights @ states)[:, 0] / weights.sum(dim=2).clamp(min=1)
