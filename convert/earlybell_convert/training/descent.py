"""The loss over all heads, and the optimiser loop."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from earlybell.reading import ADULT_SCORE, CONCERN_SCORE, FOREIGN_SCORE, INTENT_SCORES, OUTPUTS, RISK_SCORES
from earlybell_convert.progress import counted
from earlybell_convert.training.checkpoint import DEVICE
from earlybell_convert.training.network import Network

T = TypeVar("T")

_WEIGHTS = torch.ones(OUTPUTS, device=DEVICE)
_WEIGHTS[INTENT_SCORES] = 0
_WEIGHTS[RISK_SCORES] = 0.1
# Age is a matter of style, which the encoder should spend little on.
_WEIGHTS[ADULT_SCORE] = 0.15
_WEIGHTS[FOREIGN_SCORE] = 0.5
_WEIGHTS[CONCERN_SCORE] = 1.5


def heads_loss(logits: Tensor, targets: Tensor) -> Tensor:
    known = ~targets.isnan()
    targets = targets.nan_to_num()
    binary = functional.binary_cross_entropy_with_logits(logits, targets, known * _WEIGHTS, reduction="sum")
    intent = functional.cross_entropy(logits[:, INTENT_SCORES], targets[:, INTENT_SCORES], reduction="sum")
    risk = ((logits.sigmoid() - targets).abs() * known)[:, RISK_SCORES].sum()
    return (binary + 0.25 * intent + 0.1 * risk) / len(logits)


def descend(
    network: Network,
    batches: Sequence[T],
    loss: Callable[[T], Tensor],
    rate: float,
    head_rate: float,
    name: str,
) -> None:
    encoder = [
        *network.words.parameters(),
        network.places,
        *network.norm.parameters(),
        *network.layers.parameters(),
    ]
    shared = set(map(id, encoder))
    head = [parameter for parameter in network.parameters() if id(parameter) not in shared]
    groups = [{"params": encoder, "lr": rate}, {"params": head, "lr": head_rate}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.06 * steps), (steps - step) / (0.94 * steps))
    )
    network.train()
    for batch in counted(batches, name):
        optimiser.zero_grad()
        torch.autograd.backward(loss(batch))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    network.eval()
