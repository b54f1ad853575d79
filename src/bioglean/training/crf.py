"""The CRF on top of every tagger, and its loss over partial labels."""

import numpy as np
import torch
from torch import Tensor, nn

from bioglean.arrays import Bools, Ints
from bioglean.entities.lattice import Lattice
from bioglean.entities.tags import allowed_transitions, tag_count
from bioglean.training.device import array, tensors


class Crf(nn.Module):
    """A network whose `forward` gives (tokens, tags) log-probabilities."""

    def __init__(self, types: int) -> None:
        super().__init__()
        self.transition_scores = nn.Parameter(torch.zeros(tag_count(types), tag_count(types)))
        self.forbidden = nn.Buffer(torch.from_numpy(~allowed_transitions(types)))

    def transitions(self) -> Tensor:
        return self.transition_scores.masked_fill(self.forbidden, -torch.inf)


def path_loss(
    emissions: Tensor, transitions: Tensor, permitted: Bools, sentence_bounds: Ints
) -> Tensor:
    """Return the negative log-probability of all the paths that keep to the permitted tags.

    Its gradient is a difference of marginals, which the lattice gives many times faster than
    autograd can step back through a sentence.
    """
    scores, moves = array(emissions), array(transitions)
    free = Lattice(scores, moves, sentence_bounds)
    gold = Lattice(np.where(permitted, scores, -np.inf), moves, sentence_bounds)
    slopes, move_slopes = tensors(
        [
            free.marginals() - gold.marginals(),
            free.expected_transitions() - gold.expected_transitions(),
        ],
        beside=emissions,
    )
    tangent = (emissions * slopes).sum() + (transitions.nan_to_num(neginf=0) * move_slopes).sum()
    return tangent - tangent.detach() + (free.log_partition() - gold.log_partition())
